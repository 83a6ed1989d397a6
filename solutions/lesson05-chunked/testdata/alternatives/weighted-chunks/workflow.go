// Package chunked is lesson 5: a batch of any size that processes a few chunks at a time. A cursor
// holds its position, and it uses a chain of runs whose histories stay small.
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
	b := &batch{input: input, chunksLeft: input.ChunksPerRun}
	if err := workflow.SetQueryHandler(ctx, ProgressQuery, b.progress); err != nil {
		return bank.Result{}, err
	}

	done, err := b.run(ctx)
	switch {
	case ctx.Err() != nil: // comes first: a new run would not know about the cancellation
		return bank.Result{}, ctx.Err()
	case err != nil:
		return bank.Result{}, fmt.Errorf("%s: %w", b.input.Totals.Summary(), err)
	case done:
		return b.input.Totals, b.input.Totals.Check()
	}
	b.readSignals(ctx) // the next run gets an empty channel
	return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatchChunked, b.input)
}

// batch is the state of one run.
type batch struct {
	input      BatchInput // all that the next run will know
	chunksLeft int        // how many more this run may start
	next       *listing   // nil if no round is being listed
}

// run takes rounds until this run has done its part. It reports whether the batch is done.
func (b *batch) run(ctx workflow.Context) (done bool, err error) {
	for {
		r, err := b.nextRound(ctx)
		if err != nil {
			return false, err
		}
		if len(r.pages) == 0 {
			return true, nil
		}

		// Only pages that will run go into the trail, because the others are listed again.
		cursor := b.input.Cursor
		for _, page := range r.pages {
			if err := b.input.Trail.Add(cursor, page); err != nil {
				return false, err
			}
			cursor = lastID(page)
		}
		b.chunksLeft -= len(r.pages)
		if !r.last && b.chunksLeft > 0 {
			b.listAfter(ctx, cursor)
		}

		if err := runChunks(ctx, &b.input, r.pages); err != nil {
			return false, err
		}
		if r.last || b.chunksLeft == 0 || workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return r.last, nil
		}
	}
}

// listAfter begins to list the next round.
func (b *batch) listAfter(ctx workflow.Context, cursor string) {
	b.next = startListing(ctx, b.input, cursor, min(b.input.chunksAtOnce(), b.chunksLeft))
}
