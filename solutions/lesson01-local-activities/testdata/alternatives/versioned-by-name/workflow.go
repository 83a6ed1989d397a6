// Package checkout names its activities by string, and is versioned from the
// start. The version marker and its search attribute are two more events.
package checkout

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/shop"
)

func QuickCheckoutWorkflow(ctx workflow.Context, order shop.Order) (shop.Receipt, error) {
	workflow.GetVersion(ctx, "quick-checkout", workflow.DefaultVersion, 1)
	var receipt shop.Receipt
	if err := runLocally(ctx, "NormalizePostalCode", order.PostalCode, &receipt.PostalCode); err != nil {
		return receipt, err
	}
	if err := runLocally(ctx, "PriceCart", order.Cart, &receipt.Price); err != nil {
		return receipt, err
	}

	ctx = workflow.WithStartToCloseTimeout(ctx, 30*time.Second)
	ctx = workflow.WithRetryPolicy(ctx, temporal.RetryPolicy{MaximumAttempts: 5})
	payment := shop.Payment{OrderID: order.ID, CardToken: order.CardToken, Amount: receipt.Price.Total}
	err := workflow.ExecuteActivity(ctx, "ChargeCard", payment).Get(ctx, &receipt.ChargeID)
	var failure *temporal.ApplicationError
	if err != nil && (!errors.As(err, &failure) || !failure.NonRetryable()) {
		err = temporal.NewApplicationError("no answer from the provider", shop.ChargeUnknown)
	}
	return receipt, err
}

func runLocally[In, Out any](ctx workflow.Context, name string, input In, output *Out) error {
	return workflow.ExecuteLocalActivity(withLocalOptions(ctx, name), name, input).Get(ctx, output)
}

func withLocalOptions(ctx workflow.Context, summary string) workflow.Context {
	return workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout:    2 * time.Second,
		ScheduleToCloseTimeout: 5 * time.Second,
		RetryPolicy:            &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumAttempts: 3},
		Summary:                summary,
	})
}
