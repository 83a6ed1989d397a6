// Package chunked is lesson 5: a batch of any size that processes one chunk at a time. A cursor
// holds its position, and it uses a chain of runs whose histories stay small.
package chunked

import (
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// InterestAccrualBatchChunked pays a period's interest on every account of the bank.
func InterestAccrualBatchChunked(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	input, err := input.withDefaults()
	if err != nil {
		return bank.Result{}, err
	}

	// The next run knows only the input that this run passes on, so keep the batch's state in
	// input.
	//
	// TODO (step 2): run ProcessChunk from input.Cursor, with 10 minutes for each attempt and
	// a heartbeat timeout of 30 seconds. Give the chunk's cursor and result to
	// input.advancePast. If the chunk is Done, return the totals. If not, continue as new.
	//
	// TODO (step 4): take up to input.ChunksPerRun chunks before you continue as new,
	// and fewer if the server suggests it.
	//
	// TODO (step 7): embed bank.Limits in BatchInput, and go on trying until the deadline.
	//
	// TODO (step 9): answer ProgressQuery and obey PauseSignal: see control.go.
	//
	// TODO (step 10): a cancelled batch must end as Canceled, when its pool has stopped.
	return input.Totals, todo.NotWritten("InterestAccrualBatchChunked")
}
