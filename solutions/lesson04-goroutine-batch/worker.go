package pool

import (
	"time"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
)

// TaskQueue is the queue that the workers poll.
const TaskQueue = "interest-pool"

// WorkerOptions are the options of the workers.
func WorkerOptions() worker.Options {
	return worker.Options{
		// A crash repeats whatever finished since the last heartbeat was sent. By
		// default that is up to 24 seconds of work. Each one sent is an Action.
		MaxHeartbeatThrottleInterval: time.Second,
		// Time for the accounts in flight to finish when the worker is told to stop.
		WorkerStopTimeout: 20 * time.Second,
	}
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, b bank.Bank) {
	r.RegisterWorkflow(InterestAccrualBatchGoroutines)
	r.RegisterActivity(&Activities{Bank: b})
}
