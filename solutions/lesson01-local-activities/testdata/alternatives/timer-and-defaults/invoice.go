package checkout

import (
	"context"
	"regexp"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/heartbeat"
	"temporallab/lab/shop"
)

// A regular expression is deterministic, so workflowcheck must allow it.
var looksLikeAnAddress = regexp.MustCompile(`.@.`)

// InvoiceWorkflow renders an invoice. Meanwhile a signal may change who gets the invoice.
func InvoiceWorkflow(ctx workflow.Context, invoice shop.Invoice) (shop.Invoice, error) {
	// Rendering is slow, so it is a regular activity. Its heartbeats show that the worker is alive.
	renderCtx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 5 * time.Minute,
		HeartbeatTimeout:    30 * time.Second,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: time.Second, MaximumAttempts: 10},
	})
	err := workflow.ExecuteActivity(renderCtx, RenderInvoice, invoice).Get(ctx, nil)

	// Signals wait in the channel. Reading them all at the very end loses none, and the last one wins.
	emails := workflow.GetSignalChannel(ctx, shop.InvoiceEmailSignal)
	for email := ""; emails.ReceiveAsync(&email); {
		if looksLikeAnAddress.MatchString(email) {
			invoice.Email = email
		}
	}
	return invoice, err
}

// RenderInvoice renders each page of an invoice.
func RenderInvoice(ctx context.Context, invoice shop.Invoice) error {
	// One page with many pictures can outlast the heartbeat timeout, so also send heartbeats on a timer.
	stop := heartbeat.Start(ctx)
	defer stop()

	for page := range invoice.Pages {
		if err := shop.RenderPage(ctx, invoice, page); err != nil {
			return err
		}
		activity.RecordHeartbeat(ctx)
	}
	return nil
}
