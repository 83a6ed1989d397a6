// Package heartbeat keeps a slow activity alive, if it has no progress to save.
package heartbeat

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
)

// Interval suits a HeartbeatTimeout of 15 seconds or more.
const Interval = 5 * time.Second

// Start records a heartbeat after every Interval, until stop is called. An
// activity that ends before the first sends none, and so pays for none.
func Start(ctx context.Context) (stop func()) {
	stopped := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for {
			select {
			case <-time.After(Interval):
				activity.RecordHeartbeat(ctx)
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		beating.Wait()
	}
}
