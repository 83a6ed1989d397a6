package pool

import (
	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
)

// TaskQueue is the queue that this lesson's workers poll.
const TaskQueue = "interest-pool"

// WorkerOptions are the options of this lesson's workers.
func WorkerOptions() worker.Options {
	// By default a stopping worker waits for nothing, and the SDK delays heartbeats.
	//
	// TODO (step 12): give the running accounts time to finish.
	//
	// TODO (step 16): make sure that a crash loses only a few seconds of work.
	return worker.Options{}
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, b bank.Bank) {
	r.RegisterWorkflow(InterestAccrualBatchGoroutines)
	r.RegisterActivity(&Activities{Bank: b})
}
