package pool

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
)

// heartbeatInterval can be short, because the SDK decides how often to send.
const heartbeatInterval = 500 * time.Millisecond

// startHeartbeats records the checkpoint by the clock, until stop is called.
// stop records it once more, so that a retry repeats nothing.
func startHeartbeats(ctx context.Context, progress *progress) (stop func()) {
	stopped := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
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
		beating.Wait()
		activity.RecordHeartbeat(ctx, progress.snapshot())
	}
}
