// Package checkout is lesson 1: a checkout that runs its short work as local
// activities, and its call to the payment provider as a regular one.
package checkout

import (
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/shop"
)

// QuickCheckoutWorkflow cleans up an order's postal code, prices its cart and charges its card.
func QuickCheckoutWorkflow(ctx workflow.Context, order shop.Order) (shop.Receipt, error) {
	var activities *Activities // only names the methods

	// Neither needs the other's result, so both start before either is awaited.
	postalCode := startNormalize(ctx, order.PostalCode)
	price := workflow.ExecuteLocalActivity(withQuickOptions(ctx, "Price the cart"), activities.PriceCart, order.Cart)

	var receipt shop.Receipt
	if err := postalCode.Get(ctx, &receipt.PostalCode); err != nil {
		return shop.Receipt{}, err
	}
	if err := price.Get(ctx, &receipt.Price); err != nil {
		return shop.Receipt{}, err
	}

	// Money moves in a regular activity, so that its retries survive a crash.
	chargeCtx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 30 * time.Second,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 5},
	})
	payment := shop.Payment{OrderID: order.ID, CardToken: order.CardToken, Amount: receipt.Price.Total}
	if err := workflow.ExecuteActivity(chargeCtx, activities.ChargeCard, payment).Get(ctx, &receipt.ChargeID); err != nil {
		return shop.Receipt{}, chargeOutcome(order.ID, err)
	}
	return receipt, nil
}

// chargeOutcome turns ChargeCard's error into the checkout's. Only a refusal
// proves that no money moved, so every other failure is unknown.
func chargeOutcome(orderID string, err error) error {
	if temporal.IsCanceledError(err) {
		return err // so that the workflow ends as canceled, not as failed
	}
	var appErr *temporal.ApplicationError
	if errors.As(err, &appErr) && (appErr.Type() == cardDeclined || appErr.Type() == invalidOrder) {
		return err
	}
	message := fmt.Sprintf("order %s may have been charged: submit the same order again", orderID)
	return temporal.NewApplicationErrorWithCause(message, shop.ChargeUnknown, err)
}

// startNormalize starts NormalizePostalCode as a local activity.
func startNormalize(ctx workflow.Context, postalCode string) workflow.Future {
	return workflow.ExecuteLocalActivity(withQuickOptions(ctx, "Normalize the postal code"), NormalizePostalCode, postalCode)
}

// withQuickOptions keeps a local activity and its retries well inside a
// workflow task's 10 seconds.
func withQuickOptions(ctx workflow.Context, summary string) workflow.Context {
	return workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout:    2 * time.Second,
		ScheduleToCloseTimeout: 5 * time.Second,
		RetryPolicy:            &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumAttempts: 3},
		Summary:                summary,
	})
}
