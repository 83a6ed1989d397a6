package chunked

import (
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

// readPauses reads every PauseSignal that has arrived. The last one wins.
func (r *run) readPauses() {
	for paused := (*bool)(nil); r.pauses.ReceiveAsync(&paused); paused = nil {
		if paused != nil {
			r.Paused = *paused
		}
	}
}

// listen makes the run answer ProgressQuery and receive PauseSignal.
func (r *run) listen(ctx workflow.Context) error {
	r.pauses = workflow.GetSignalChannel(ctx, PauseSignal)
	return workflow.SetQueryHandler(ctx, ProgressQuery, func() (Progress, error) {
		return Progress{Cursor: r.Cursor, Totals: r.Totals, Paused: r.Paused && !r.group.running()}, nil
	})
}
