package checkout

import (
	"time"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/shop"
)

// TaskQueue is the queue that this lesson's workers poll.
const TaskQueue = "checkout"

// WorkerOptions are the options of this lesson's workers.
func WorkerOptions() worker.Options {
	// This gives the running activities time to finish when the worker is told to stop.
	return worker.Options{WorkerStopTimeout: 20 * time.Second}
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, payments shop.Payments) {
	// The workflow names PriceCart through a nil pointer. The worker needs a real
	// Activities to run it on.
	//
	// TODO (step 4): register QuickCheckoutWorkflow, and a pointer to an Activities
	// that holds shop.VATRates() and payments.

	// Later steps use these.
	r.RegisterWorkflow(AddressWorkflow)
	r.RegisterActivity(NormalizePostalCode)
	r.RegisterWorkflow(InvoiceWorkflow)
	r.RegisterActivity(RenderInvoice)
}
