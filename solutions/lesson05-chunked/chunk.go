package chunked

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

// runChunk lists the next page and processes it. It moves the cursor and the totals together.
func runChunk(ctx workflow.Context, batch *BatchInput) (done bool, err error) {
	if len(batch.Page) == 0 {
		if batch.Page, err = listPage(ctx, batch); err != nil {
			return false, err
		}
	}
	// A short page proves nothing: a bank may send fewer than it was asked for.
	if len(batch.Page) == 0 {
		return true, nil
	}

	var activities *Activities
	var result bank.Result
	err = workflow.ExecuteActivity(ctx, activities.ProcessChunk, ChunkInput{
		Period: batch.Period, AccountIDs: batch.Page, Concurrency: batch.Concurrency, Witnesses: batch.Witnesses, Limits: batch.Limits,
	}).Get(ctx, &result)
	if err != nil {
		return false, pool.WithProgress(err)
	}
	if batch.Witnesses == nil {
		batch.Witnesses = bank.Witnesses(accountsOf(batch.Page))
	}
	batch.Totals.Merge(result)
	// The last ID is the last in the bank's order, which may not be Go's.
	batch.Cursor, batch.Page = batch.Page[len(batch.Page)-1], nil
	return false, nil
}

func listPage(ctx workflow.Context, batch *BatchInput) ([]string, error) {
	var activities *Activities
	var page []string
	input := PageInput{Cursor: batch.Cursor, Size: batch.ChunkSize, Limits: batch.Limits}
	if err := workflow.ExecuteActivity(ctx, activities.ListPage, input).Get(ctx, &page); err != nil {
		return nil, err
	}
	if err := batch.Trail.Add(batch.Cursor, page); err != nil {
		return nil, err
	}
	return page, nil
}

func withActivityOptions(ctx workflow.Context, limits bank.Limits) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: limits.ForAttempt(),
		HeartbeatTimeout:    30 * time.Second,
		// Time limits the retries. A count would be used up by deployments.
		ScheduleToCloseTimeout: limits.ForAllAttempts(),
		RetryPolicy:            &temporal.RetryPolicy{MaximumInterval: 30 * time.Second},
		// A cancelled batch closes only when the pool has stopped paying, or has timed out.
		WaitForCancellation: true,
	})
}
