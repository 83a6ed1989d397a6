package pool

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"go.temporal.io/sdk/activity"

	"temporallab/lab/bank"
)

// Checkpoint is what an attempt tells the next one, through its heartbeats. It
// is sent as JSON, so its fields must be exported.
//
// It names accounts by their position in the list, which is the same in every attempt. Accounts
// start in order and only a few are unfinished at once, so it stays small.
type Checkpoint struct {
	Result     bank.Result
	Started    int   // every position below this has been started
	Unfinished []int `json:",omitempty"` // the started positions that are not in Result
	BankDown   bool  `json:",omitempty"` // an attempt ended in an outage, and nothing has finished since
}

// left returns the positions that are not in Result, for a list of this many accounts.
func (c Checkpoint) left(accounts int) []int {
	positions := slices.Clone(c.Unfinished)
	for position := c.Started; position < accounts; position++ {
		positions = append(positions, position)
	}
	return positions
}

func (c Checkpoint) clone() Checkpoint {
	c.Unfinished = slices.Clone(c.Unfinished) // a Result is safe to copy as it is
	return c
}

// LoadCheckpoint returns the last checkpoint that reached the server, or an
// empty one if none did.
func LoadCheckpoint(ctx context.Context) (Checkpoint, error) {
	var checkpoint Checkpoint
	if !activity.HasHeartbeatDetails(ctx) {
		return checkpoint, nil
	}
	if err := activity.GetHeartbeatDetails(ctx, &checkpoint); err != nil {
		return Checkpoint{}, fmt.Errorf("read the checkpoint: %w", err)
	}
	return checkpoint, nil
}

// progress is a Checkpoint that the pool keeps up to date.
type progress struct {
	mu         sync.Mutex
	checkpoint Checkpoint
}

// start notes that the work on an account begins. Accounts must first start in the order of the list.
func (p *progress) start(position int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if position < p.checkpoint.Started {
		return // it is already in Unfinished
	}
	p.checkpoint.Started = position + 1
	p.checkpoint.Unfinished = append(p.checkpoint.Unfinished, position)
}

// finish counts an account and marks it as done under one lock, so that no snapshot has only one
// of the two.
func (p *progress) finish(position int, outcome bank.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.checkpoint.Result.Merge(outcome)
	p.checkpoint.Unfinished = slices.DeleteFunc(p.checkpoint.Unfinished, func(other int) bool { return other == position })
	p.checkpoint.BankDown = false
}

func (p *progress) noteBankDown() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.checkpoint.BankDown = true
}

func (p *progress) finished() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.checkpoint.Result.Total()
}

// snapshot returns a copy that is safe to read while the pool keeps working.
func (p *progress) snapshot() Checkpoint {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.checkpoint.clone()
}
