package chunked

import (
	"errors"

	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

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

// errPaused sends a wave that is listed, and has not begun, back to the event loop.
var errPaused = errors.New("paused")

func waitWhilePaused(_ workflow.Context, paused *bool) error {
	if *paused {
		return errPaused
	}
	return nil
}
