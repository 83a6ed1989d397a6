package checkout

import (
	"context"
	"fmt"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"temporallab/lab/shop"
)

// SubmitOrder starts an order's checkout, and waits for the receipt. If ctx ends,
// only the wait ends. The checkout goes on, and the same order may be submitted again.
func SubmitOrder(ctx context.Context, c client.Client, order shop.Order) (shop.Receipt, error) {
	run, err := c.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID:        "checkout/" + order.ID,
		TaskQueue: TaskQueue,
		// A second click waits for the checkout that the first one started.
		WorkflowIDConflictPolicy: enumspb.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		// A click after a success gets that checkout's receipt. After a failure it starts another.
		WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
	}, QuickCheckoutWorkflow, order)
	if err != nil {
		return shop.Receipt{}, fmt.Errorf("start the checkout: %w", err)
	}
	var receipt shop.Receipt
	err = run.Get(ctx, &receipt)
	return receipt, err
}
