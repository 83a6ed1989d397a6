package checkout

import (
	"context"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/shop"
)

// InvoiceWorkflow renders an invoice. Meanwhile a signal may change who gets the invoice.
func InvoiceWorkflow(ctx workflow.Context, invoice shop.Invoice) (shop.Invoice, error) {
	workflow.Go(ctx, func(ctx workflow.Context) {
		emails := workflow.GetSignalChannel(ctx, shop.InvoiceEmailSignal)
		for {
			emails.Receive(ctx, &invoice.Email)
		}
	})

	// Somebody made this a local activity to save events. Run step 11 to see what that costs.
	//
	// TODO (step 11): let the server watch this slow work, and notice a dead worker.
	// The workflow can also lose a signal that comes at the last moment. Fix that too.
	renderCtx := workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout: 5 * time.Minute,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: time.Second, MaximumAttempts: 3},
	})
	err := workflow.ExecuteLocalActivity(renderCtx, RenderInvoice, invoice).Get(ctx, nil)
	return invoice, err
}

// RenderInvoice renders each page of an invoice.
func RenderInvoice(ctx context.Context, invoice shop.Invoice) error {
	for page := range invoice.Pages {
		if err := shop.RenderPage(ctx, invoice, page); err != nil {
			return err
		}
		// TODO (step 11): let the server know that this worker is alive.
	}
	return nil
}
