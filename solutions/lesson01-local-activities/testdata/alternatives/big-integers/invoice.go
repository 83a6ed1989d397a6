package checkout

import (
	"context"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/shop"
)

// InvoiceWorkflow renders an invoice. Meanwhile a signal may change who it is for.
func InvoiceWorkflow(ctx workflow.Context, invoice shop.Invoice) (shop.Invoice, error) {
	// Rendering is slow, so it is a regular activity that the server watches.
	renderCtx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 5 * time.Minute,
		HeartbeatTimeout:    30 * time.Second,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: time.Second, MaximumAttempts: 3},
	})
	err := workflow.ExecuteActivity(renderCtx, RenderInvoice, invoice).Get(ctx, nil)

	// Signals wait in the channel, in order. Nothing blocks between this loop
	// and the return, so none can be missed.
	emails := workflow.GetSignalChannel(ctx, shop.InvoiceEmailSignal)
	for emails.ReceiveAsync(&invoice.Email) {
	}
	return invoice, err
}

// RenderInvoice renders each page of an invoice.
func RenderInvoice(ctx context.Context, invoice shop.Invoice) error {
	for page := range invoice.Pages {
		if err := shop.RenderPage(ctx, invoice, page); err != nil {
			return err
		}
		// Lets the server tell a slow worker from a dead one.
		activity.RecordHeartbeat(ctx)
	}
	return nil
}
