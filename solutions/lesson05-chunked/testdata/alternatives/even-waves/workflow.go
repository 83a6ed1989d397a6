// Package chunked is lesson 5: a batch of any size that processes one wave of chunks at a time. A
// cursor holds its position, and it uses a chain of runs whose histories stay small.
package chunked

import (
	"fmt"

	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// InterestAccrualBatchChunked pays a period's interest on every account of the bank.
func InterestAccrualBatchChunked(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	input, err := input.withDefaults()
	if err != nil {
		return bank.Result{}, err
	}

	// Signals are read only between waves, so Paused is never true while a chunk runs.
	err = workflow.SetQueryHandler(ctx, ProgressQuery, func() (Progress, error) {
		return Progress{Cursor: input.Cursor, Totals: input.Totals, Paused: input.Paused}, nil
	})
	if err != nil {
		return bank.Result{}, err
	}

	// The next run knows only the input that this run passes on, so the batch's state is in input.
	done, err := runWaves(ctx, &input)
	switch {
	case done:
		return input.Totals, input.Totals.Check()
	case ctx.Err() != nil:
		return bank.Result{}, ctx.Err()
	case err != nil:
		return bank.Result{}, fmt.Errorf("%s: %w", input.Totals.Summary(), err)
	}
	readSignals(ctx, &input) // the next run's channel starts empty
	return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatchChunked, input)
}

// runWaves does one run's share of the batch, and reports whether no account is left.
func runWaves(ctx workflow.Context, input *BatchInput) (done bool, err error) {
	signals := workflow.GetSignalChannel(ctx, PauseSignal)
	signalled := func() bool { return signals.Len() > 0 }
	var list *pager

	for left := input.ChunksPerRun; left > 0; {
		if readSignals(ctx, input); input.Paused && list != nil {
			// The bank may be down during a pause, and that must not use up a page's deadline.
			list.stop()
			list = nil
		}
		if err := waitWhilePaused(ctx, input); err != nil {
			return false, err
		}
		if list == nil {
			list = startPager(ctx, input, left)
		}
		if err := list.wait(ctx, signalled); err != nil {
			return false, err
		}
		if signalled() || ctx.Err() != nil {
			continue // no chunk may start before the top of the loop has seen this
		}

		pages := list.take()
		if len(pages) == 0 {
			return list.atEnd, list.err
		}
		if err := runWave(ctx, input, pages); err != nil {
			return false, err
		}
		left -= len(pages)
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			break // the next run lists again any pages that were not started
		}
	}
	return false, nil
}
