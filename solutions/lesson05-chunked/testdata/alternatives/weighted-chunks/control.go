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

// progress answers ProgressQuery. Signals are read only between rounds, so Paused is never
// true while a chunk is running.
func (b *batch) progress() (Progress, error) {
	return Progress{Cursor: b.input.Cursor, Totals: b.input.Totals, Paused: b.input.Paused}, nil
}

// readSignals applies the signals that are waiting, so that the last one decides.
func (b *batch) readSignals(ctx workflow.Context) {
	signals := workflow.GetSignalChannel(ctx, PauseSignal)
	for {
		var paused *bool // stays nil for a signal with no value
		if !signals.ReceiveAsync(&paused) {
			return
		}
		if paused != nil {
			b.input.Paused = *paused
		}
	}
}

// nextRound waits until a round is listed and the batch is not paused.
func (b *batch) nextRound(ctx workflow.Context) (round, error) {
	signals := workflow.GetSignalChannel(ctx, PauseSignal)
	for ctx.Err() == nil {
		b.readSignals(ctx)
		switch {
		case b.input.Paused:
			// Leave the bank alone, so that a pause does not count towards a page's deadline.
			if b.next != nil {
				b.next.cancel()
				b.next = nil
			}
		case b.next == nil:
			b.listAfter(ctx, b.input.Cursor)
		case b.next.ready:
			listed := b.next
			b.next = nil
			return listed.round, listed.err
		}
		err := workflow.Await(ctx, func() bool { return signals.Len() > 0 || b.next != nil && b.next.ready })
		if err != nil {
			return round{}, err
		}
	}
	return round{}, ctx.Err()
}
