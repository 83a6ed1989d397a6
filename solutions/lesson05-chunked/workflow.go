// Package chunked is lesson 5: a batch of any size, taken a chunk at a time
// behind a cursor, in a chain of runs whose histories stay small.
package chunked

import (
	"fmt"
	"time"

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
	err = workflow.SetQueryHandler(ctx, ProgressQuery, func() (Progress, error) {
		return Progress{Cursor: input.Cursor, Totals: input.Totals, Paused: input.Paused}, nil
	})
	if err != nil {
		return bank.Result{}, err
	}

	for range input.ChunksPerRun {
		if err := waitWhilePaused(ctx, &input.Paused); err != nil {
			return bank.Result{}, err
		}
		chunk, err := runChunk(ctx, input)
		if err != nil && ctx.Err() != nil {
			return bank.Result{}, ctx.Err() // an attempt that fails after the request is no outage
		}
		if err != nil {
			return bank.Result{}, fmt.Errorf("the chunk after %q: %w", input.Cursor, err)
		}
		input.Cursor = chunk.Cursor
		input.Totals.Merge(chunk.Result)
		if chunk.Done {
			return input.Totals, nil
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

func runChunk(ctx workflow.Context, input BatchInput) (ChunkResult, error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 10 * time.Minute,
		HeartbeatTimeout:    30 * time.Second,
		// About four minutes of waiting in all. Each dead worker uses up an attempt too.
		RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 10, MaximumInterval: time.Minute},
		// A cancelled batch closes only when the pool has stopped paying, or has timed out.
		WaitForCancellation: true,
	})
	var activities *Activities
	var chunk ChunkResult
	err := workflow.ExecuteActivity(ctx, activities.ProcessChunk, ChunkInput{
		Period: input.Period, Cursor: input.Cursor, Size: input.ChunkSize, Concurrency: input.Concurrency,
	}).Get(ctx, &chunk)
	return chunk, err
}
