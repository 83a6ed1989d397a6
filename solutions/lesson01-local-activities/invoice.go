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
	// Slow work is a regular activity: the workflow stays free for signals, and
	// the server keeps the retries, which add no events.
	renderCtx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 5 * time.Minute,
		HeartbeatTimeout:    30 * time.Second,
		// Time limits the retries. A count would be used up by deployments.
		ScheduleToCloseTimeout: time.Hour,
		RetryPolicy:            &temporal.RetryPolicy{InitialInterval: time.Second, MaximumInterval: 30 * time.Second},
	})
	err := workflow.ExecuteActivity(renderCtx, RenderInvoice, invoice).Get(ctx, nil)

	// Signals wait in their channel, and the last one decides. A goroutine that read
	// them might not get its turn between the activity's result and this return.
	for emails := workflow.GetSignalChannel(ctx, shop.InvoiceEmailSignal); emails.Len() > 0; {
		var email string
		if emails.ReceiveAsync(&email) && email != "" { // a signal with no address changes nothing
			invoice.Email = email
		}
	}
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
