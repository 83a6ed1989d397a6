package chunked

import (
	"cmp"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

// runWave runs a few chunks side by side, and lists the accounts of the next wave meanwhile.
func runWave(ctx workflow.Context, batch *BatchInput, pages *pager) (done bool, err error) {
	if len(batch.Page) == 0 {
		if batch.Page, err = pages.readWave(ctx, batch, batch.Cursor); err != nil {
			return false, err
		}
	}
	if len(batch.Page) == 0 {
		return true, nil
	}
	if batch.Witnesses == nil {
		batch.Witnesses = bank.Witnesses(accountsOf(batch.Page))
	}

	if err := waitWhilePaused(ctx, &batch.Paused); err != nil { // a pause may have come during the listing
		return false, err
	}
	chunks := startChunks(ctx, batch)
	next, listErr := pages.readWave(ctx, batch, last(batch.Page))
	if err := cmp.Or(finishChunks(ctx, batch, chunks), listErr); err != nil {
		return false, err
	}
	batch.Page = next
	return pages.ended && len(next) == 0, nil
}

type chunk struct {
	accountIDs []string
	result     workflow.Future
}

// startChunks shares out the accounts, the concurrency and the rate evenly. The chunks then
// end at about the same time, and together keep to the batch's limits on any number of workers.
func startChunks(ctx workflow.Context, batch *BatchInput) []chunk {
	var activities *Activities
	accounts := len(batch.Page)
	n := min((accounts-1)/batch.ChunkSize+1, batch.chunksAtOnce())
	chunks := make([]chunk, n)
	for i := range n {
		ids := batch.Page[accounts*i/n : accounts*(i+1)/n]
		chunks[i] = chunk{ids, workflow.ExecuteActivity(ctx, activities.ProcessChunk, ChunkInput{
			Period: batch.Period, AccountIDs: ids, Witnesses: batch.Witnesses, Limits: batch.Limits,
			Concurrency: (batch.Concurrency + i) / n, // these add up to the whole
			Rate:        batch.Rate / float64(n),
		})}
	}
	return chunks
}

// finishChunks waits for every chunk, also after an error: a closed batch must have stopped paying.
// It moves the cursor and the totals together, and never past a chunk that has not succeeded.
func finishChunks(ctx workflow.Context, batch *BatchInput, chunks []chunk) (firstErr error) {
	for _, chunk := range chunks {
		var result bank.Result
		if firstErr = cmp.Or(firstErr, chunk.result.Get(ctx, &result)); firstErr != nil {
			continue
		}
		batch.Totals.Merge(result)
		batch.Cursor, batch.Page = last(chunk.accountIDs), batch.Page[len(chunk.accountIDs):]
	}
	return pool.WithProgress(firstErr)
}

// last is the last ID in the bank's order, which may not be Go's.
func last(ids []string) string { return ids[len(ids)-1] }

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
