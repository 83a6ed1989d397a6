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
	return worker.Options{
		// What the bank allows each worker.
		MaxConcurrentActivityExecutionSize: 100,
		WorkerActivitiesPerSecond:          500,

		// An eager activity would skip the rate limit.
		DisableEagerActivities: true,

		// Time for the accounts in flight to finish when the worker is told to stop.
		WorkerStopTimeout: 20 * time.Second,
	}
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, b bank.Bank) {
	r.RegisterWorkflow(InterestAccrualBatchParallelActivities)
	r.RegisterActivity(&Activities{Bank: b})
}
