package pool

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
)

// Recording is cheap: the SDK keeps the latest heartbeat, and decides when to send it.
const heartbeatInterval = 500 * time.Millisecond

// startHeartbeats records the checkpoint at regular intervals, until stop is called.
func startHeartbeats(ctx context.Context, progress *progress) (stop func()) {
	// The server uses heartbeats to know whether an activity is only slow, or is dead.
	done := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		ticker := time.NewTicker(heartbeatInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				activity.RecordHeartbeat(ctx, progress.snapshot())
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		beating.Wait()
		// The retry must also know what finished since the last tick.
		activity.RecordHeartbeat(ctx, progress.snapshot())
	}
}
