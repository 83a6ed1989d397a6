// Package chunked is a batch of any size, taken in chunks
// behind a cursor, in a chain of runs whose histories stay small.
package chunked

import (
	"fmt"

	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// InterestAccrualBatchChunked accrues a period's interest on every account of the bank.
func InterestAccrualBatchChunked(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	input, err := input.withDefaults()
	if err != nil {
		return bank.Result{}, err
	}
	err = workflow.SetQueryHandler(ctx, ProgressQuery, func() (Progress, error) {
		return Progress{Cursor: input.Cursor, Totals: input.Totals, Page: input.Page, Paused: input.Paused}, nil
	})
	if err != nil {
		return bank.Result{}, err
	}
	ctx = withActivityOptions(ctx, input.Limits)

	pages := &pager{left: input.ChunksPerRun}
	for pages.left > 0 || len(input.Page) > 0 {
		if err := waitWhilePaused(ctx, &input.Paused); err != nil {
			return bank.Result{}, err
		}
		done, err := runWave(ctx, &input, pages)
		if err != nil && ctx.Err() != nil {
			return bank.Result{}, ctx.Err() // an attempt that fails after the request is no outage
		}
		if err != nil {
			return bank.Result{}, fmt.Errorf("stopped in the chunk after %q, with %s before it: %w", input.Cursor, input.Totals.Summary(), err)
		}
		if done {
			return input.Totals, input.Totals.Check()
		}
		// A chunk can succeed although the batch was cancelled, and the next run would not know.
		if err := ctx.Err(); err != nil {
			return bank.Result{}, err
		}
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			break
		}
	}

	// Signals that are unread when a run ends are lost. Nothing may block from here on.
	readPauseSignals(ctx, &input.Paused)
	return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatchChunked, input)
}
