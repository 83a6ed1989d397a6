package parallel

import (
	"math/rand/v2"
	"sync/atomic"
	"time"
)

// pulse is when this worker last finished an account. A refused call cannot say whether
// the bank is busy or down, but a busy bank keeps answering for other accounts.
type pulse struct {
	last atomic.Int64 // in Unix nanoseconds
}

func (p *pulse) beat() { p.last.Store(time.Now().UnixNano()) }

// retryDelay is about as long as the bank has been silent: a second while it is
// busy, and up to a minute once it is down. Early attempts never wait long.
func (p *pulse) retryDelay(attempt int) time.Duration {
	silence := time.Since(time.Unix(0, p.last.Load()))
	doubling := time.Second << min(attempt-1, 10)
	delay := max(min(silence, doubling, time.Minute), time.Second)
	return delay - rand.N(delay/4) // jitter keeps accounts from retrying in step
}
