package chunked

import (
	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

// TaskQueue is the queue that the workers poll.
const TaskQueue = "interest-chunks"

// WorkerOptions are the options of the workers: those that the pool needs.
func WorkerOptions() worker.Options {
	return pool.WorkerOptions()
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, b bank.Bank) {
	r.RegisterWorkflow(InterestAccrualBatchChunked)
	r.RegisterActivity(&Activities{Bank: b})
}
