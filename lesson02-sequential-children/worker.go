package children

import (
	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
)

// TaskQueue is the queue that this lesson's workers poll. A child inherits it.
const TaskQueue = "interest-children"

// WorkerOptions are the options of this lesson's workers. The defaults will do.
func WorkerOptions() worker.Options {
	return worker.Options{}
}

// Register gives a worker everything that it runs. A child is registered like any other workflow.
func Register(r worker.Registry, b bank.Operations) {
	r.RegisterWorkflow(InterestAccrualBatch)
	r.RegisterWorkflow(InterestAccrualAccount)
	r.RegisterActivity(&Activities{Bank: b})
}
