package checkout

import (
	"go.temporal.io/sdk/worker"

	"temporallab/lab/shop"
)

// TaskQueue is the queue that this lesson's workers poll.
const TaskQueue = "checkout"

// WorkerOptions are the options of this lesson's workers. The defaults will do.
func WorkerOptions() worker.Options {
	return worker.Options{}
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
