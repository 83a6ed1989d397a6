package parallel

import (
	"time"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
)

// TaskQueue is the queue that this lesson's workers poll.
const TaskQueue = "interest-parallel"

// WorkerOptions are the options of this lesson's workers.
func WorkerOptions() worker.Options {
	// By default a worker runs 1,000 activities at once, and starts 100,000 a second.
	//
	// TODO (step 7): limit the worker to what the bank allows each worker, which is 100
	// accounts at once and 500 a second. No activity may skip those limits.
	return worker.Options{
		// This gives the running accounts time to finish when the worker is told to stop.
		WorkerStopTimeout: 20 * time.Second,
	}
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, b bank.Bank) {
	r.RegisterWorkflow(InterestAccrualBatchParallelActivities)
	r.RegisterActivity(&Activities{Bank: b})
}
