package pool

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"go.temporal.io/sdk/activity"

	"temporallab/lab/bank"
)

// Checkpoint is what an attempt tells the next one, through its heartbeats.
//
// Accounts start in order of ID and finish in any order. So it names the last
// to start, and lists the exceptions, of which there are never more than the
// pool has slots.
type Checkpoint struct {
	StartedThrough string      // no account after this one has started
	Unfinished     []string    // started, and neither credited nor recorded as failed
	Result         bank.Result // of all the others that have started
	Stalled        bool        // none has finished since the attempt began, or since its last error
}

// LoadCheckpoint returns the last checkpoint that reached the server, or an
// empty one if none did.
func LoadCheckpoint(ctx context.Context) (Checkpoint, error) {
	var checkpoint Checkpoint
	if activity.HasHeartbeatDetails(ctx) {
		if err := activity.GetHeartbeatDetails(ctx, &checkpoint); err != nil {
			return Checkpoint{}, fmt.Errorf("read the checkpoint: %w", err)
		}
	}
	return checkpoint, nil
}

// covers reports whether an account is finished and counted in the Result.
func (c Checkpoint) covers(id string) bool {
	return c.StartedThrough != "" && id <= c.StartedThrough && !slices.Contains(c.Unfinished, id)
}

func (c Checkpoint) clone() Checkpoint {
	c.Unfinished = slices.Clone(c.Unfinished)
	return c
}

// progress is a Checkpoint that many goroutines keep up to date. An account
// leaves Unfinished and enters the Result under one lock, so no heartbeat can
// show one change without the other.
type progress struct {
	mu         sync.Mutex
	checkpoint Checkpoint
}

func newProgress(from Checkpoint) *progress {
	from.Stalled = true
	return &progress{checkpoint: from.clone()}
}

func (p *progress) start(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// An account that an earlier attempt left unfinished is listed already.
	if !slices.Contains(p.checkpoint.Unfinished, id) {
		p.checkpoint.Unfinished = append(p.checkpoint.Unfinished, id)
	}
	p.checkpoint.StartedThrough = max(p.checkpoint.StartedThrough, id)
}

func (p *progress) finish(id string, result bank.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.checkpoint.Result.Merge(result)
	p.checkpoint.Unfinished = slices.DeleteFunc(p.checkpoint.Unfinished, func(other string) bool { return other == id })
	p.checkpoint.Stalled = false
}

func (p *progress) stall() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.checkpoint.Stalled = true
}

// lastUnfinished returns a few of the accounts that are not in the Result yet.
func (p *progress) lastUnfinished(ids []string) (last []string) {
	checkpoint := p.snapshot()
	for i := len(ids) - 1; i >= 0 && len(last) < 4; i-- {
		if !checkpoint.covers(ids[i]) {
			last = append(last, ids[i])
		}
	}
	return last
}

func (p *progress) finished() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.checkpoint.Result.Total()
}

func (p *progress) snapshot() Checkpoint {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.checkpoint.clone()
}
