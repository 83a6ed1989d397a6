package chunked

import (
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

const (
	minChunkSlots = 10

	// Each chunk starts an account at once, so many slow chunks would be a burst above the rate.
	minChunkRate = 10
)

// activityOptions go on retrying until the deadline.
func activityOptions(limits bank.Limits) workflow.ActivityOptions {
	return workflow.ActivityOptions{
		StartToCloseTimeout:    limits.ForAttempt(),
		ScheduleToCloseTimeout: limits.ForAllAttempts(),
		HeartbeatTimeout:       30 * time.Second,
		RetryPolicy:            &temporal.RetryPolicy{MaximumInterval: time.Minute},
	}
}

// groupSize is how many chunks may run together.
func (in BatchInput) groupSize() int {
	size := in.Concurrency / minChunkSlots
	if in.Rate > 0 {
		size = int(min(float64(size), in.Rate/minChunkRate))
	}
	return max(size, 1)
}

// chunk is one ProcessChunk activity.
type chunk struct {
	ids    []string
	future workflow.Future
	ended  bool
	result *bank.Result // nil unless it succeeded
}

// group is chunks that run together, and share the batch's slots and rate.
type group struct {
	chunks []*chunk // in the bank's order
	cancel workflow.CancelFunc
	err    error // the first failure
}

// startGroup starts a chunk for each page. It cuts the pages afresh into equal
// chunks, so that a short page leaves no slots idle while the others work.
func startGroup(ctx workflow.Context, in BatchInput, pages [][]string) *group {
	options := activityOptions(in.Limits)
	options.WaitForCancellation = true
	ctx, cancel := workflow.WithCancel(workflow.WithActivityOptions(ctx, options))

	ids, n := slices.Concat(pages...), len(pages)
	witnesses := in.Witnesses
	if n > 1 {
		// The first group has no earlier chunk to compare with.
		witnesses = slices.Concat(witnesses, bank.Witnesses(asAccounts(ids)))
	}

	var activities *Activities
	g := &group{cancel: cancel}
	for i := range n {
		own := ids[len(ids)*i/n : len(ids)*(i+1)/n]
		g.chunks = append(g.chunks, &chunk{ids: own, future: workflow.ExecuteActivity(ctx, activities.ProcessChunk, ChunkInput{
			Period:      in.Period,
			AccountIDs:  own,
			Concurrency: (in.Concurrency + i) / n, // the shares add up to Concurrency
			Rate:        in.Rate / float64(n),
			Witnesses:   witnesses,
			Limits:      in.Limits,
		})})
	}
	return g
}

func (c *chunk) hasNews() bool { return !c.ended && c.future.IsReady() }

func (g *group) hasNews() bool { return slices.ContainsFunc(g.chunks, (*chunk).hasNews) }

func (g *group) running() bool {
	return slices.ContainsFunc(g.chunks, func(c *chunk) bool { return !c.ended })
}

// collect moves the batch past the chunks that have succeeded. It never blocks.
func (g *group) collect(ctx workflow.Context, in *BatchInput) {
	for _, c := range g.chunks {
		if !c.hasNews() {
			continue
		}
		c.ended = true
		var result bank.Result
		if err := c.future.Get(ctx, &result); err == nil {
			c.result = &result
		} else if g.err == nil {
			g.err = fmt.Errorf("the chunk from %q: %w", c.ids[0], pool.WithProgress(err))
			g.cancel() // the batch will fail, and should say so early
		}
	}

	// Only from the front, so that a restart from the cursor skips nobody.
	for len(g.chunks) > 0 && g.chunks[0].result != nil {
		c := g.chunks[0]
		g.chunks = g.chunks[1:]
		in.Cursor = c.ids[len(c.ids)-1]
		in.Totals.Merge(*c.result)
		if c.result.Credited > c.result.Stuck { // stuck accounts are no use as witnesses
			in.Witnesses = bank.Witnesses(asAccounts(c.ids))
		}
	}
}
