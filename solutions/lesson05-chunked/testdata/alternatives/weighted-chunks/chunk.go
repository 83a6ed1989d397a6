package chunked

import (
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

const (
	// minSlots is the smallest share of Concurrency that a chunk gets.
	minSlots = 10

	heartbeatTimeout = 30 * time.Second

	// maxRetryInterval lets the batch go on soon after an outage ends.
	maxRetryInterval = time.Minute
)

// activities only names the methods. The worker has the real value.
var activities *Activities

func activityOptions(limits bank.Limits) workflow.ActivityOptions {
	return workflow.ActivityOptions{
		StartToCloseTimeout:    limits.ForAttempt(),
		ScheduleToCloseTimeout: limits.ForAllAttempts(),
		HeartbeatTimeout:       heartbeatTimeout,
		RetryPolicy:            &temporal.RetryPolicy{MaximumInterval: maxRetryInterval},
	}
}

// listPage runs ListPage, with a timeout for all its attempts together.
func listPage(ctx workflow.Context, input BatchInput, cursor string, timeout time.Duration) ([]string, error) {
	options := activityOptions(input.Limits)
	options.ScheduleToCloseTimeout = timeout
	var page []string
	err := workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), activities.ListPage,
		PageInput{Cursor: cursor, Size: input.ChunkSize, Limits: input.Limits}).Get(ctx, &page)
	return page, err
}

// runChunks runs a chunk for each page, all at once, and returns when every one has stopped.
// It takes the results in order, so the cursor never passes a chunk that has not succeeded.
func runChunks(ctx workflow.Context, input *BatchInput, pages [][]string) error {
	options := activityOptions(input.Limits)
	options.WaitForCancellation = true // the batch stays open while a pool is paying
	ctx, cancel := workflow.WithCancel(workflow.WithActivityOptions(ctx, options))
	defer cancel()

	all := slices.Concat(pages...)
	witnesses := input.Witnesses
	if len(witnesses) == 0 {
		witnesses = bank.Witnesses(accountsOf(all)) // no earlier chunk has paid anybody
	}
	chunks := make([]workflow.Future, len(pages))
	for i, slots := range shareSlots(input.Concurrency, pages) {
		chunks[i] = workflow.ExecuteActivity(ctx, activities.ProcessChunk, ChunkInput{
			Period:      input.Period,
			AccountIDs:  pages[i],
			Concurrency: slots,
			Rate:        input.Rate * float64(len(pages[i])) / float64(len(all)),
			Witnesses:   witnesses,
			Limits:      input.Limits,
		})
	}

	for i, chunk := range chunks {
		var result bank.Result
		if err := chunk.Get(ctx, &result); err != nil {
			cancel()
			for _, later := range chunks[i+1:] {
				_ = later.Get(ctx, nil) // only wait: the cursor cannot reach this chunk
			}
			return err
		}
		input.advancePast(pages[i], result)
	}
	return nil
}

// chunksAtOnce is the most chunks that a round may have.
func (in BatchInput) chunksAtOnce() int {
	const mostAccounts = 20_000 // the IDs of a round must fit into one workflow task
	n := min(in.Concurrency/minSlots, mostAccounts/in.ChunkSize)
	if in.Rate > 0 {
		// The pools may all begin an account at the same moment, and the bank must accept that.
		n = int(min(float64(n), in.Rate/2))
	}
	return max(n, 1)
}

// shareSlots gives longer pages more slots, so that a round's chunks end at about the same time.
func shareSlots(total int, pages [][]string) []int {
	slots := slices.Repeat([]int{min(minSlots, total)}, len(pages))
	for range total - slots[0]*len(pages) {
		busiest := 0 // the chunk with the most accounts for each slot
		for i, page := range pages {
			if len(page)*slots[busiest] > len(pages[busiest])*slots[i] {
				busiest = i
			}
		}
		slots[busiest]++
	}
	return slots
}
