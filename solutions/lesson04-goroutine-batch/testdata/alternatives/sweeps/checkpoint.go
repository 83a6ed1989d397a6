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
// travels as JSON, so its fields must be exported.
type Checkpoint struct {
	Result bank.Result

	// Done says which accounts are in Result, by their positions in the list.
	// Accounts start in order, so only those in flight leave gaps, and it stays small.
	Done edges `json:",omitempty"`

	// Outage tells the next attempt to try one account before it tries them all.
	Outage bool `json:",omitempty"`
}

// edges is a set of positions, stored as the sorted places where membership
// changes. For example, [0 10 11 21] holds 0 to 9 and 11 to 20.
type edges []int

func (e edges) has(position int) bool {
	upToHere, _ := slices.BinarySearch(e, position+1)
	return upToHere%2 == 1
}

// add inserts a position that is not in the set. Two edges in one place cancel
// each other, which joins neighbouring runs.
func (e *edges) add(position int) {
	for _, edge := range []int{position, position + 1} {
		if i, found := slices.BinarySearch(*e, edge); found {
			*e = slices.Delete(*e, i, i+1)
		} else {
			*e = slices.Insert(*e, i, edge)
		}
	}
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

// progress is a Checkpoint that many goroutines keep up to date.
type progress struct {
	mu         sync.Mutex
	checkpoint Checkpoint
}

func newProgress(from Checkpoint) *progress {
	from.Done = slices.Clone(from.Done)
	return &progress{checkpoint: from}
}

// finish changes the totals and the set together, so that no snapshot has only one of them.
func (p *progress) finish(position int, result bank.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.checkpoint.Result.Merge(result)
	p.checkpoint.Done.add(position)
	p.checkpoint.Outage = false
}

func (p *progress) noteOutage() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.checkpoint.Outage = true
}

func (p *progress) finished() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.checkpoint.Result.Total()
}

// remaining lists the unfinished positions in a list of that many accounts.
func (p *progress) remaining(accounts int) []int {
	done := p.snapshot().Done
	var positions []int
	for position := range accounts {
		if !done.has(position) {
			positions = append(positions, position)
		}
	}
	return positions
}

// snapshot returns a copy that is safe to read while the pool goes on.
func (p *progress) snapshot() Checkpoint {
	p.mu.Lock()
	defer p.mu.Unlock()
	checkpoint := p.checkpoint
	checkpoint.Done = slices.Clone(checkpoint.Done)
	return checkpoint
}
