package pool

import (
	"time"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
)

// TaskQueue is the queue that this lesson's workers poll.
const TaskQueue = "interest-pool"

const (
	stopTimeout = 20 * time.Second

	// drainTimeout is how long running calls get once the worker begins to stop.
	// It leaves time to hand over the checkpoint even if one of them hangs.
	drainTimeout = stopTimeout - 3*time.Second
)

// WorkerOptions are the options of this lesson's workers.
func WorkerOptions() worker.Options {
	// By default a stopping worker waits for nothing, and the SDK holds heartbeats back.
	return worker.Options{
		WorkerStopTimeout:            stopTimeout,
		MaxHeartbeatThrottleInterval: time.Second,
	}
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, b bank.Bank) {
	r.RegisterWorkflow(InterestAccrualBatchGoroutines)
	r.RegisterActivity(&Activities{Bank: b})
}
