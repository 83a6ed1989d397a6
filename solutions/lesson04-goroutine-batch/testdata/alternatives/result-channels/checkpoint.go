package pool

import (
	"context"
	"slices"

	"go.temporal.io/sdk/activity"

	"temporallab/lab/bank"
)

// Checkpoint goes by position, which is safe because every attempt gets the same input.
type Checkpoint struct {
	Next    int
	Open    []int
	Result  bank.Result
	Stalled bool
}

func LoadCheckpoint(ctx context.Context) (checkpoint Checkpoint, err error) {
	if activity.HasHeartbeatDetails(ctx) {
		err = activity.GetHeartbeatDetails(ctx, &checkpoint)
	}
	return checkpoint, err
}

func (c *Checkpoint) left(accounts int) []int {
	left := slices.Clone(c.Open)
	for i := c.Next; i < accounts; i++ {
		left = append(left, i)
	}
	return left
}

func (c *Checkpoint) start(i int) {
	if i >= c.Next {
		c.Next, c.Open = i+1, append(c.Open, i)
	}
}

func (c *Checkpoint) finish(i int, result bank.Result) {
	c.Open = slices.DeleteFunc(c.Open, func(open int) bool { return open == i })
	c.Result.Merge(result)
	c.Stalled = false
}
