package checkout

import (
	"context"
	"fmt"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"temporallab/lab/shop"
)

// SubmitOrder starts an order's checkout, and waits for the receipt. It is ordinary
// Go code, which a web server could call.
func SubmitOrder(ctx context.Context, c client.Client, order shop.Order) (shop.Receipt, error) {
	// A customer may click twice, or try again after a failure.
	// If this order's checkout is running or has succeeded, the SDK returns that run.
	run, err := c.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID:                    "checkout-" + order.ID,
		TaskQueue:             TaskQueue,
		WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
	}, QuickCheckoutWorkflow, order)
	if err != nil {
		return shop.Receipt{}, fmt.Errorf("start the checkout of order %q: %w", order.ID, err)
	}

	var receipt shop.Receipt
	if err := run.Get(ctx, &receipt); err != nil {
		return shop.Receipt{}, fmt.Errorf("checkout of order %q: %w", order.ID, err)
	}
	return receipt, nil
}
