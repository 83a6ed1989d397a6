package bank

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"
)

const (
	firstBackoff = 100 * time.Millisecond
	maxBackoff   = 2 * time.Second
	outageTries  = 6
)

// Retry repeats a call, with backoff, while it returns ErrUnavailable. It is for
// code that makes many calls inside one activity, where Temporal's own retry
// would start the whole activity again.
//
// finished reports how many accounts the caller has finished. While that grows
// the bank is only busy, and Retry goes on. It takes six failures in a row with
// no growth, about three seconds, for an outage, and returns the last of them.
func Retry(ctx context.Context, finished func() int, call func() error) error {
	backoff, tries, before := firstBackoff, 0, finished()
	for {
		err := call()
		if !errors.Is(err, ErrUnavailable) {
			return err
		}
		if now := finished(); now != before {
			tries, before = 0, now
		}
		if tries++; tries == outageTries {
			return err
		}
		select {
		case <-time.After(backoff/2 + rand.N(backoff)): // jitter keeps callers from retrying in step
		case <-ctx.Done():
			return ctx.Err()
		}
		backoff = min(2*backoff, maxBackoff)
	}
}
