// Package checkout starts both local activities at once, and takes their
// results through a Selector.
package checkout

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/shop"
)

func QuickCheckoutWorkflow(ctx workflow.Context, order shop.Order) (receipt shop.Receipt, err error) {
	var activities *Activities
	selector := workflow.NewSelector(ctx)
	selector.AddFuture(
		workflow.ExecuteLocalActivity(withLocalOptions(ctx, "Price"), activities.PriceCart, order.Cart),
		func(f workflow.Future) { err = errors.Join(err, f.Get(ctx, &receipt.Price)) })
	selector.AddFuture(
		workflow.ExecuteLocalActivity(withLocalOptions(ctx, "Postal code"), NormalizePostalCode, order.PostalCode),
		func(f workflow.Future) { err = errors.Join(err, f.Get(ctx, &receipt.PostalCode)) })
	selector.Select(ctx)
	selector.Select(ctx)
	if err != nil {
		return shop.Receipt{}, err
	}

	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout:    30 * time.Second,
		ScheduleToCloseTimeout: 3 * time.Minute,
		RetryPolicy:            &temporal.RetryPolicy{MaximumAttempts: 4},
	})
	payment := shop.Payment{OrderID: order.ID, CardToken: order.CardToken, Amount: receipt.Price.Total}
	err = workflow.ExecuteActivity(ctx, activities.ChargeCard, payment).Get(ctx, &receipt.ChargeID)
	var failed *temporal.ActivityError
	if errors.As(err, &failed) {
		// Only the activity itself knows that no money moved, and it says so with a non-retryable error.
		if cause, ok := errors.AsType[*temporal.ApplicationError](failed.Unwrap()); !ok || !cause.NonRetryable() {
			return receipt, temporal.NewApplicationErrorWithCause("no answer", shop.ChargeUnknown, err)
		}
	}
	return receipt, err
}

func withLocalOptions(ctx workflow.Context, summary string) workflow.Context {
	return workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout:    time.Second,
		ScheduleToCloseTimeout: 4 * time.Second,
		RetryPolicy:            &temporal.RetryPolicy{InitialInterval: 50 * time.Millisecond, MaximumAttempts: 4},
		Summary:                summary,
	})
}
