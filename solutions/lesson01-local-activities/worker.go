package checkout

import (
	"time"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/shop"
)

// TaskQueue is the queue that the workers poll.
const TaskQueue = "checkout"

// WorkerOptions are the options of the workers.
func WorkerOptions() worker.Options {
	// Time for the activities in flight to finish when the worker is told to stop.
	return worker.Options{WorkerStopTimeout: 20 * time.Second}
}

// Register gives a worker everything that it runs.
func Register(r worker.Registry, payments shop.Payments) {
	r.RegisterWorkflow(QuickCheckoutWorkflow)
	// Every exported method becomes an activity that runs on this value.
	r.RegisterActivity(&Activities{VATRates: shop.VATRates(), Payments: payments})

	r.RegisterWorkflow(AddressWorkflow)
	r.RegisterActivity(NormalizePostalCode)
	r.RegisterWorkflow(InvoiceWorkflow)
	r.RegisterActivity(RenderInvoice)
}
