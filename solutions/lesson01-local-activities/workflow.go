// Package checkout is a checkout that runs its short work as local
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
	// A nil pointer is enough to name a method. The worker runs it on the
	// Activities that it registered.
	var activities *Activities
	var receipt shop.Receipt

	err := workflow.ExecuteLocalActivity(withLocalOptions(ctx, "Normalize the postal code"),
		NormalizePostalCode, order.PostalCode).Get(ctx, &receipt.PostalCode)
	if err != nil {
		return shop.Receipt{}, fmt.Errorf("normalize the postal code: %w", err)
	}

	err = workflow.ExecuteLocalActivity(withLocalOptions(ctx, "Price the cart"),
		activities.PriceCart, order.Cart).Get(ctx, &receipt.Price)
	if err != nil {
		return shop.Receipt{}, fmt.Errorf("price the cart: %w", err)
	}

	// The charge crosses a network and moves money, so the server must know of
	// it before it starts.
	chargeCtx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 30 * time.Second,
		// A customer is waiting, so the deadline is short.
		ScheduleToCloseTimeout: 2 * time.Minute,
		RetryPolicy:            &temporal.RetryPolicy{MaximumInterval: 10 * time.Second},
	})
	payment := shop.Payment{OrderID: order.ID, CardToken: order.CardToken, Amount: receipt.Price.Total}
	err = workflow.ExecuteActivity(chargeCtx, activities.ChargeCard, payment).Get(ctx, &receipt.ChargeID)
	if err != nil {
		return shop.Receipt{}, chargeError(err)
	}
	return receipt, nil
}

// chargeError tells a refusal from silence. After silence the money may have been taken.
func chargeError(err error) error {
	var refusal *temporal.ApplicationError
	if errors.As(err, &refusal) && refusal.NonRetryable() {
		return fmt.Errorf("charge the card: %w", err)
	}
	return temporal.NewApplicationErrorWithCause(
		"the card may have been charged: submit the same order again to find out", shop.ChargeUnknown, err)
}

// withLocalOptions keeps a local activity, retries included, well inside the
// workflow task's 10 seconds. The summary labels its marker in the Web UI.
func withLocalOptions(ctx workflow.Context, summary string) workflow.Context {
	return workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout:    2 * time.Second,
		ScheduleToCloseTimeout: 5 * time.Second,
		RetryPolicy:            &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumAttempts: 3},
		Summary:                summary,
	})
}
