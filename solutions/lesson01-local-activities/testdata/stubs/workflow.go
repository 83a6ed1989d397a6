// Package checkout is lesson 1: a checkout that runs its short work as local
// activities, and its call to the payment provider as a regular one.
package checkout

import (
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/shop"
	"temporallab/lab/todo"
)

// QuickCheckoutWorkflow cleans up an order's postal code, prices its cart and charges its card.
func QuickCheckoutWorkflow(ctx workflow.Context, order shop.Order) (shop.Receipt, error) {
	// The first two jobs take microseconds and need no network. The third job moves money.
	//
	// TODO (step 2): run NormalizePostalCode and PriceCart with
	// workflow.ExecuteLocalActivity, then ChargeCard with workflow.ExecuteActivity,
	// and return all three results. Each kind needs its own options, with at
	// least a StartToCloseTimeout. Name a method through a nil pointer:
	//
	//	var activities *Activities // then pass activities.PriceCart
	//
	// TODO (step 3): allow each local activity 3 attempts of 2 seconds each, and 5 seconds for
	// all attempts together. Wait 100 ms before the first retry. Allow the charge 5 attempts of 30
	// seconds each.
	//
	// TODO (step 5): give each local activity a Summary of its own.
	//
	// TODO (step 7): if nobody knows whether the card was charged, say so with shop.ChargeUnknown.
	return shop.Receipt{}, todo.NotWritten("QuickCheckoutWorkflow")
}
