// Package stall notices that nothing moves.
package stall

import (
	"context"
	"time"
)

// Watch returns a channel that is closed once progress has returned the same
// number for as long as patience allows. Both are polled until then, or until
// ctx is done. A limit on the whole time would fail right code on a slow machine.
func Watch(ctx context.Context, progress func() int64, patience func() time.Duration) <-chan struct{} {
	stalled := make(chan struct{})
	go func() {
		// Counting ticks, rather than reading the clock, forgives a laptop's sleep.
		const tick = 100 * time.Millisecond
		ticks := time.Tick(tick)
		var seen int64
		for quiet := time.Duration(0); quiet < patience(); {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			quiet += tick
			if now := progress(); now != seen {
				seen, quiet = now, 0
			}
		}
		close(stalled)
	}()
	return stalled
}
