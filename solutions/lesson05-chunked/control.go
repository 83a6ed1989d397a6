package chunked

import (
	"encoding/json"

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

// Progress is how far the whole batch has got, as of its last finished chunk. To go on
// from a batch that failed, start another with its Cursor, Totals and Page.
type Progress struct {
	Cursor string
	Totals bank.Result
	Page   []string `json:",omitempty"` // the IDs after Cursor that may have been worked on
	Paused bool     // the batch is standing still: no chunk is running
}

// readPauseSignals reads every signal that has arrived, so that the last one
// decides. It is called only while no chunk runs, which keeps Progress.Paused true to its word.
func readPauseSignals(ctx workflow.Context, paused *bool) {
	signals := workflow.GetSignalChannel(ctx, PauseSignal)
	for signals.Len() > 0 {
		// ReceiveAsync skips a signal that does not decode, but may leave a false behind for the next one.
		var text json.RawMessage
		var value *bool // a plain bool would take a null for "resume"
		if signals.ReceiveAsync(&text) && json.Unmarshal(text, &value) == nil && value != nil {
			*paused = *value
		} else {
			workflow.GetLogger(ctx).Warn("Ignored a signal that is neither true nor false", "Signal", PauseSignal)
		}
	}
}

// waitWhilePaused returns when the next wave may start, or the batch is cancelled.
func waitWhilePaused(ctx workflow.Context, paused *bool) error {
	signals := workflow.GetSignalChannel(ctx, PauseSignal)
	for {
		readPauseSignals(ctx, paused)
		if !*paused {
			return nil
		}
		// Receive would wait for a signal too, but would sleep through a cancellation.
		if err := workflow.Await(ctx, func() bool { return signals.Len() > 0 }); err != nil {
			return err
		}
	}
}
