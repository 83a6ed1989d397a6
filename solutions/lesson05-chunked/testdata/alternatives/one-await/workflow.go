// Package chunked is lesson 5: a batch of any size, taken a chunk at a time
// behind a cursor, in a chain of runs whose histories stay small.
package chunked

import (
	"errors"
	"fmt"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// InterestAccrualBatchChunked accrues a period's interest on every account of the bank.
func InterestAccrualBatchChunked(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	input, err := input.withDefaults()
	if err != nil {
		return bank.Result{}, err
	}

	r := &run{BatchInput: input, pager: newPager(input), group: &group{}}
	if err := r.listen(ctx); err != nil {
		return bank.Result{}, err
	}

	err = r.work(ctx)
	switch {
	case ctx.Err() != nil: // first, because a new run would not inherit the request
		return bank.Result{}, ctx.Err()
	case err != nil:
		return bank.Result{}, r.failure(err)
	case !r.finished():
		r.readPauses()
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatchChunked, r.BatchInput)
	}
	if err := r.Totals.Check(); err != nil {
		return bank.Result{}, finalIfBroken(err)
	}
	return r.Totals, nil
}

// run is the state of one run. Only the BatchInput reaches the next.
type run struct {
	BatchInput
	pauses  workflow.ReceiveChannel
	pager   *pager
	group   *group
	started bool // this run has started a chunk
}

// work runs groups of chunks until the run should end, and leaves no chunk running.
// It blocks in one place only, so it hears a page, a chunk and a signal alike.
func (r *run) work(ctx workflow.Context) error {
	defer r.pager.rest()

	// A cancelled run must still wait for its chunks.
	waitCtx, _ := workflow.NewDisconnectedContext(ctx)
	for {
		r.readPauses()
		r.pager.collect(ctx)
		r.group.collect(ctx, &r.BatchInput)

		if !r.group.running() {
			if end, err := r.betweenGroups(ctx); end {
				return err
			}
		}
		if r.Paused || ctx.Err() != nil || r.group.err != nil {
			r.pager.rest()
		} else {
			r.pager.listMore(ctx)
		}

		if err := workflow.Await(waitCtx, func() bool {
			return r.pauses.Len() > 0 || r.pager.hasNews() || r.group.hasNews() ||
				(ctx.Err() != nil && !r.group.running())
		}); err != nil {
			return err
		}
	}
}

// betweenGroups ends the run, or starts the next group if it may.
func (r *run) betweenGroups(ctx workflow.Context) (end bool, err error) {
	switch {
	case ctx.Err() != nil:
		return true, ctx.Err()
	case r.group.err != nil:
		return true, r.group.err
	case len(r.pager.pages) == 0 && !r.pager.wantsMore():
		return true, r.pager.err
	case r.started && workflow.GetInfo(ctx).GetContinueAsNewSuggested():
		return true, nil
	case r.Paused:
		return false, nil
	}

	pages, err := r.pager.take(ctx, r.Cursor, &r.Trail)
	if err != nil {
		return true, err
	}
	if len(pages) > 0 {
		r.group, r.started = startGroup(ctx, r.BatchInput, pages), true
	}
	return false, nil
}

func (r *run) finished() bool { return r.pager.atEnd && len(r.pager.pages) == 0 }

// failure says how far the batch got.
func (r *run) failure(cause error) error {
	message := fmt.Sprintf("the batch stopped with %s", r.Totals.Summary())
	if errors.Is(cause, bank.ErrBroken) {
		return finalIfBroken(fmt.Errorf("%s: %w", message, cause))
	}
	return temporal.NewApplicationErrorWithCause(message, "BatchFailed", cause)
}
