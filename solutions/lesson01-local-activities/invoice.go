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
	workflow.Go(ctx, func(ctx workflow.Context) {
		emails := workflow.GetSignalChannel(ctx, shop.InvoiceEmailSignal)
		for {
			emails.Receive(ctx, &invoice.Email)
		}
	})

	// Slow work is a regular activity: the workflow stays free for signals, and
	// the server keeps the retries, which add no events.
	renderCtx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 5 * time.Minute,
		HeartbeatTimeout:    30 * time.Second,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: time.Second, MaximumAttempts: 3},
	})
	err := workflow.ExecuteActivity(renderCtx, RenderInvoice, invoice).Get(ctx, nil)
	return invoice, err
}

// RenderInvoice renders each page of an invoice.
func RenderInvoice(ctx context.Context, invoice shop.Invoice) error {
	for page := range invoice.Pages {
		if err := shop.RenderPage(ctx, invoice, page); err != nil {
			return err
		}
		activity.RecordHeartbeat(ctx)
	}
	return nil
}
