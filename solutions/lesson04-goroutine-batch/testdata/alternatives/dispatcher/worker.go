package pool

import (
	"time"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
)

// TaskQueue is the queue that this lesson's workers poll.
const TaskQueue = "interest-pool"

// stopGrace is how long the accounts in flight may go on after the worker is told to stop.
const stopGrace = 20 * time.Second

// WorkerOptions are the options of this lesson's workers.
func WorkerOptions() worker.Options {
	return worker.Options{
		// Leave the attempt time to report, within the 30 seconds that a deployment allows.
		WorkerStopTimeout: stopGrace + 5*time.Second,
		// A crash loses what finished since the last heartbeat that was really sent.
		MaxHeartbeatThrottleInterval: 2 * time.Second,
	}
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, b bank.Bank) {
	r.RegisterWorkflow(InterestAccrualBatchGoroutines)
	r.RegisterActivity(&Activities{Bank: b})
}
