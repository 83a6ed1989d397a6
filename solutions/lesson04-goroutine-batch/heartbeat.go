package pool

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
)

// heartbeatInterval can be short, because recording a heartbeat is cheap. How
// many are sent, and billed, is up to the worker's MaxHeartbeatThrottleInterval.
const heartbeatInterval = 100 * time.Millisecond

// startHeartbeats records the checkpoint by the clock, so that the server hears
// from the activity even while every account is slow. stop records a last one,
// which the SDK sends ahead of the activity's error.
func startHeartbeats(ctx context.Context, progress *progress) (stop func()) {
	stopped := make(chan struct{})
	var heartbeats sync.WaitGroup
	heartbeats.Go(func() {
		ticker := time.NewTicker(heartbeatInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				activity.RecordHeartbeat(ctx, progress.snapshot())
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		heartbeats.Wait()
		activity.RecordHeartbeat(ctx, progress.snapshot())
	}
}
