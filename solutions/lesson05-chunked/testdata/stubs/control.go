package chunked

import "temporallab/lab/bank"

const (
	// ProgressQuery is answered with a Progress.
	ProgressQuery = "progress"

	// PauseSignal carries a bool: true pauses the batch and false resumes it. It is
	// one signal and not two, because signals keep their order only within one channel.
	PauseSignal = "set-paused"
)

// Progress says how much of the whole batch is done, up to its last finished chunk.
type Progress struct {
	Cursor string
	Totals bank.Result
	Paused bool // the batch is paused, and no chunk is running
}

// A pause lets the running chunk finish, and the next chunk does not start.
//
// TODO (step 9): this file is a good place for the functions that read the signals,
// and that wait while the batch is paused.
