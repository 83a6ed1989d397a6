package chunked

import "temporallab/lab/bank"

const (
	// ProgressQuery is answered with a Progress.
	ProgressQuery = "progress"

	// PauseSignal carries a bool: true pauses the batch and false resumes it. It is
	// one signal and not two, because only within one channel is their order kept.
	PauseSignal = "set-paused"
)

// Progress is how far the whole batch has got, as of its last finished chunk.
type Progress struct {
	Cursor string
	Totals bank.Result
	Paused bool // the batch is standing still: no chunk is running
}

// A pause lets the running chunk finish, and holds back the next.
//
// TODO (step 9): this file is a good place for the functions that read the signals,
// and that wait while the batch is paused.
