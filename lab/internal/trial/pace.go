package trial

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// DefaultActionsPerSecond is a fifth of what Temporal Cloud allows a namespace
// by default, so that the namespace's other work is not throttled.
const DefaultActionsPerSecond = 100

// pace holds all the runs on a target to a rate of Actions. Actions are counted
// after they are taken, and the next workflow task waits until they are paid
// for. Holding back a task that has begun could make it time out.
//
// A nil pace has no limit.
type pace struct {
	bucket *rate.Limiter

	mu      sync.Mutex
	longest time.Duration // that any debt took to pay
}

func newPace(actionsPerSecond int) *pace {
	if actionsPerSecond == 0 {
		return nil
	}
	return &pace{bucket: rate.NewLimiter(rate.Limit(actionsPerSecond), actionsPerSecond)}
}

func (p *pace) spend(actions int) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for range actions { // ReserveN would refuse more than the bucket holds
		p.longest = max(p.longest, p.bucket.Reserve().Delay())
	}
}

// wait returns when there is no debt, and so many Actions can be taken at once.
func (p *pace) wait(ctx context.Context, spare int) {
	for p != nil && p.bucket.Tokens() < float64(min(spare, p.bucket.Burst())) && pause(ctx, 5*time.Millisecond) {
		continue
	}
}

// longestWait is how long the pace may have kept right code from moving.
func (p *pace) longestWait() time.Duration {
	if p == nil {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.longest
}
