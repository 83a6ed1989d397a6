package bank

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

const (
	firstBackoff = 250 * time.Millisecond
	maxBackoff   = 3 * time.Second
	outageTries  = 6
)

// Retry repeats a call, with backoff, while it returns ErrUnavailable. It is for
// code that makes many calls inside one activity, where Temporal's own retry
// would start the whole activity again.
//
// finished reports how many accounts the caller has finished. While that grows
// the bank is only busy, and Retry goes on. After six failures in a row with no
// growth, which is about seven seconds, it returns the last of them.
func Retry(ctx context.Context, finished func() int, call func() error) error {
	failures, before := 0, finished()
	for try := 0; ; try++ {
		err := call()
		if !errors.Is(err, ErrUnavailable) {
			return err
		}
		if now := finished(); now != before {
			failures, before = 0, now
		}
		if failures++; failures == outageTries {
			return err
		}
		if err := backOff(ctx, try); err != nil {
			return err
		}
	}
}

// backOff waits twice as long after each try, from try 0, up to maxBackoff.
func backOff(ctx context.Context, try int) error {
	backoff := min(firstBackoff<<min(try, 10), maxBackoff)
	select {
	case <-time.After(backoff/2 + rand.N(backoff)): // jitter keeps callers from retrying in step
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
