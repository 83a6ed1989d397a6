package parallel

import (
	"time"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
)

// TaskQueue is the queue that the workers poll.
const TaskQueue = "interest-parallel"

// WorkerOptions are the options of the workers.
func WorkerOptions() worker.Options {
	return worker.Options{
		// What the bank allows each worker, however many batches are running.
		MaxConcurrentActivityExecutionSize: 100,
		WorkerActivitiesPerSecond:          500,

		// An eager activity comes back with the workflow task's reply, and skips that rate.
		DisableEagerActivities: true,

		// A poll brings one task for each round trip, so the default 2 fill the slots slowly.
		MaxConcurrentActivityTaskPollers: 8,

		// Time for the accounts in flight to finish when the worker is told to stop.
		WorkerStopTimeout: 20 * time.Second,
	}
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, b bank.Bank) {
	r.RegisterWorkflow(InterestAccrualBatchParallelActivities)
	r.RegisterActivity(&Activities{Bank: b})
}
