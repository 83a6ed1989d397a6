package children

import (
	"time"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
)

// TaskQueue is the queue that this lesson's workers poll. A child uses its parent's queue.
const TaskQueue = "interest-children"

// WorkerOptions are the options of this lesson's workers.
func WorkerOptions() worker.Options {
	// This gives the running activities time to finish when the worker is told to stop.
	return worker.Options{WorkerStopTimeout: 20 * time.Second}
}

// Register gives a worker everything that it runs. A child is registered like any other workflow.
func Register(r worker.Registry, b bank.Operations) {
	r.RegisterWorkflow(InterestAccrualBatch)
	r.RegisterWorkflow(InterestAccrualAccount)
	r.RegisterActivity(&Activities{Bank: b})
}
