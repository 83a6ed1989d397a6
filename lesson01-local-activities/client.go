package checkout

import (
	"context"

	"go.temporal.io/sdk/client"

	"temporallab/lab/shop"
	"temporallab/lab/todo"
)

// SubmitOrder starts an order's checkout, and waits for the receipt. It is ordinary
// Go code, which a web server could call.
func SubmitOrder(ctx context.Context, c client.Client, order shop.Order) (shop.Receipt, error) {
	// A customer may click twice, or try again after a failure.
	//
	// TODO (step 12): run QuickCheckoutWorkflow through c, once for each order, unless it fails.
	return shop.Receipt{}, todo.NotWritten("SubmitOrder")
}
