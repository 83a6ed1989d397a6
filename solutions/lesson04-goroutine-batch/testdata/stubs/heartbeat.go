package pool

import "context"

// startHeartbeats records the checkpoint at regular intervals, until stop is called.
func startHeartbeats(ctx context.Context, progress *progress) (stop func()) {
	// The server uses heartbeats to know whether an activity is only slow, or is dead.
	//
	// TODO (step 4): start a goroutine that calls activity.RecordHeartbeat with
	// progress.snapshot(), at least once a second. stop must end that goroutine.
	//
	// TODO (step 12): the progress since the last tick must not be lost.
	return func() {}
}
