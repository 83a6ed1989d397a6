package chunked

import (
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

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

// readSignals applies every signal that is waiting. ReceiveAsync drops those that it cannot decode.
func readSignals(ctx workflow.Context, input *BatchInput) {
	signals := workflow.GetSignalChannel(ctx, PauseSignal)
	for {
		var paused *bool // stays nil for a signal with no value, which must not resume the batch
		if !signals.ReceiveAsync(&paused) {
			return
		}
		if paused != nil {
			input.Paused = *paused
		}
	}
}

func waitWhilePaused(ctx workflow.Context, input *BatchInput) error {
	signals := workflow.GetSignalChannel(ctx, PauseSignal)
	for readSignals(ctx, input); input.Paused; readSignals(ctx, input) {
		if err := workflow.Await(ctx, func() bool { return signals.Len() > 0 }); err != nil {
			return err
		}
	}
	return ctx.Err()
}
