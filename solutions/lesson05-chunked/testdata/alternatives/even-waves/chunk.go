package chunked

import (
	"cmp"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// A chunk that runs beside others gets at least this much of the batch's Concurrency and Rate.
const (
	minSlots = 10
	minRate  = 2 // the chunks of a wave begin together, and that burst must fit within the rate
)

// activityOptions retry until the deadline, and often enough to go on soon after an outage.
func activityOptions(limits bank.Limits) workflow.ActivityOptions {
	return workflow.ActivityOptions{
		StartToCloseTimeout:    limits.ForAttempt(),
		ScheduleToCloseTimeout: limits.ForAllAttempts(),
		HeartbeatTimeout:       30 * time.Second,
		RetryPolicy:            &temporal.RetryPolicy{MaximumInterval: time.Minute},
	}
}

// waveSize is how many chunks may run together.
func (in *BatchInput) waveSize() int {
	size := in.Concurrency / minSlots
	if in.Rate > 0 {
		size = int(min(float64(size), in.Rate/minRate))
	}
	return max(size, 1)
}

// runWave pays the pages' accounts in chunks that run together, and waits for them all.
// The batch moves past the chunks before the first that failed.
func runWave(ctx workflow.Context, input *BatchInput, pages [][]string) error {
	for _, page := range pages {
		if err := input.Trail.Add(input.Cursor, page); err != nil {
			return err
		}
	}

	options := activityOptions(input.Limits)
	options.WaitForCancellation = true // the batch must stay open while a pool is paying
	ctx = workflow.WithActivityOptions(ctx, options)
	var activities *Activities
	chunks := input.divide(slices.Concat(pages...), len(pages))
	futures := make([]workflow.Future, len(chunks))
	for i, chunk := range chunks {
		futures[i] = workflow.ExecuteActivity(ctx, activities.ProcessChunk, chunk)
	}

	var firstErr error
	for i, future := range futures {
		var result bank.Result
		firstErr = cmp.Or(firstErr, future.Get(ctx, &result))
		if firstErr == nil {
			input.advancePast(chunks[i].AccountIDs, result)
		}
	}
	return firstErr
}

// divide shares the accounts, the slots and the rate evenly between n chunks, so that they
// end at about the same time. A wave of few chunks still uses the whole Concurrency.
func (in *BatchInput) divide(ids []string, n int) []ChunkInput {
	chunks := make([]ChunkInput, n)
	for i := range chunks {
		chunks[i] = ChunkInput{
			Period:      in.Period,
			AccountIDs:  ids[i*len(ids)/n : (i+1)*len(ids)/n],
			Witnesses:   in.Witnesses,
			Concurrency: (in.Concurrency + i) / n, // these add up to Concurrency
			Rate:        in.Rate / float64(n),
			Limits:      in.Limits,
		}
	}
	return chunks
}
