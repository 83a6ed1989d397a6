package checkout

import (
	"context"

	"temporallab/lab/shop"
	"temporallab/lab/todo"
)

// NormalizePostalCode removes all white space from a postal code, and puts the code in upper case.
func NormalizePostalCode(ctx context.Context, postalCode string) (string, error) {
	// An activity is an ordinary Go function. Its code does not say whether it is local or regular.
	//
	// TODO (step 1): turn " sw1a 1aa " into "SW1A1AA".
	return "", todo.NotWritten("NormalizePostalCode")
}

// Activities are the activities that need something from the worker.
type Activities struct {
	VATRates map[string]int // in percent, by country
	Payments shop.Payments
}

// PriceCart adds up a cart and its VAT.
func (a *Activities) PriceCart(ctx context.Context, cart shop.Cart) (shop.Price, error) {
	// Temporal retries an activity's error, unless it is marked non-retryable.
	//
	// TODO (step 1): return the cart's net price, its VAT and their total. Work out the VAT on the
	// whole cart at the rate in a.VATRates. Use integers, and round half a cent up. For an unknown
	// country, no items, a quantity below 1 or a negative price, return
	// temporal.NewNonRetryableApplicationError.
	//
	// TODO (step 7): refuse a cart whose total is too large for an int64.
	return shop.Price{}, todo.NotWritten("PriceCart")
}

// ChargeCard takes the money and returns the charge's ID.
func (a *Activities) ChargeCard(ctx context.Context, payment shop.Payment) (string, error) {
	// TODO (step 2): call a.Payments.Charge with the card and the amount.
	//
	// An attempt can take the money and then lose the reply. Temporal then retries the activity.
	//
	// TODO (step 7): charge each order at most once, and do not retry what cannot succeed.
	return "", todo.NotWritten("ChargeCard")
}
