package shop

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// RegularCheckoutWorkflow is the checkout with three regular activities: what
// lesson 1's workflow is measured against. It calls that lesson's activities.
func RegularCheckoutWorkflow(ctx workflow.Context, order Order) (Receipt, error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 30 * time.Second,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 5},
	})
	var receipt Receipt
	if err := workflow.ExecuteActivity(ctx, "NormalizePostalCode", order.PostalCode).Get(ctx, &receipt.PostalCode); err != nil {
		return Receipt{}, err
	}
	if err := workflow.ExecuteActivity(ctx, "PriceCart", order.Cart).Get(ctx, &receipt.Price); err != nil {
		return Receipt{}, err
	}
	payment := Payment{OrderID: order.ID, CardToken: order.CardToken, Amount: receipt.Price.Total}
	err := workflow.ExecuteActivity(ctx, "ChargeCard", payment).Get(ctx, &receipt.ChargeID)
	return receipt, err
}
