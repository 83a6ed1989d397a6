// Package chunked is lesson 5, written as one loop around a Selector.
package chunked

import (
	"errors"
	"fmt"

	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// InterestAccrualBatchChunked reacts to whichever comes next: a chunk's result, a
// signal or a cancellation. A paused run stays open, so no pause is ever carried.
func InterestAccrualBatchChunked(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	input, err := input.withDefaults()
	if err != nil {
		return bank.Result{}, err
	}
	var begun, running, done bool
	err = workflow.SetQueryHandler(ctx, ProgressQuery, func() (Progress, error) {
		return Progress{Cursor: input.Cursor, Totals: input.Totals, Paused: input.Paused && !running}, nil
	})
	if err != nil {
		return bank.Result{}, err
	}
	ctx = withActivityOptions(ctx, input.Limits)

	pages := pager{left: input.ChunksPerRun}
	finish := func(workflow.Future) { running = false }
	events := workflow.NewSelector(ctx)
	events.AddReceive(workflow.GetSignalChannel(ctx, PauseSignal), func(signals workflow.ReceiveChannel, _ bool) {
		var paused *bool
		if signals.ReceiveAsync(&paused) && paused != nil {
			input.Paused = *paused
		}
	})
	cancelled, cancel := workflow.NewFuture(ctx) // unlike ctx.Done(), a future is selected only once
	workflow.Go(ctx, func(ctx workflow.Context) {
		ctx.Done().Receive(ctx, nil)
		cancel.SetValue(nil)
	})
	events.AddFuture(cancelled, func(workflow.Future) {})

	for {
		switch {
		case running || events.HasPending():
			events.Select(ctx)
		case err != nil && ctx.Err() == nil:
			return bank.Result{}, fmt.Errorf("%s: %w", input.Totals.Summary(), err)
		case done:
			return input.Totals, input.Totals.Check()
		case ctx.Err() != nil:
			return bank.Result{}, ctx.Err()
		case input.Paused:
			events.Select(ctx)
		case pages.left+len(input.Page) == 0 || begun && workflow.GetInfo(ctx).GetContinueAsNewSuggested():
			return bank.Result{}, workflow.NewContinueAsNewError(ctx, "InterestAccrualBatchChunked", input)
		default:
			begun, running = true, true
			chunk, ended := workflow.NewFuture(ctx)
			workflow.Go(ctx, func(ctx workflow.Context) {
				if done, err = runWave(ctx, &input, &pages); errors.Is(err, errPaused) {
					err = nil
				}
				ended.SetValue(nil)
			})
			events.AddFuture(chunk, finish)
		}
	}
}
