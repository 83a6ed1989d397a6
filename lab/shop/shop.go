// Package shop is the outside world of a checkout: orders, prices and a payment
// provider. In production, implement Payments over your own provider.
package shop

import (
	"context"
	"errors"
)

// Cents is an amount of money. It is never a float.
type Cents int64

// Item is one line of a cart.
type Item struct {
	SKU       string
	UnitPrice Cents // before VAT
	Quantity  int
}

// Cart is what is bought, and the country whose VAT applies.
type Cart struct {
	Country string // "FR", "DE" or "ES"
	Items   []Item
}

// Order is the input of a checkout.
type Order struct {
	ID         string // unique to the order
	PostalCode string // as the customer typed it
	CardToken  string
	Cart       Cart
}

// Price is a cart's price.
type Price struct {
	Net, VAT, Total Cents
}

// Receipt is the result of a checkout.
type Receipt struct {
	PostalCode string
	Price      Price
	ChargeID   string
}

// VATRates returns each country's VAT rate, in percent.
func VATRates() map[string]int {
	return map[string]int{"FR": 20, "DE": 19, "ES": 21}
}

// Charge is a request to take money from a card.
type Charge struct {
	// IdempotencyKey makes the request safe to repeat: the provider answers a key
	// that it has seen before with the first charge's ID, and takes nothing. If
	// the amount differs, it answers with ErrAmountChanged. An empty key is always charged.
	IdempotencyKey string
	CardToken      string
	Amount         Cents
}

// The provider's errors wrap one of these. Test for them with errors.Is.
var (
	// ErrDeclined means that the card was refused. Asking again gets the same answer.
	ErrDeclined = errors.New("card declined")

	// ErrAmountChanged means that the key has been charged before, with another amount.
	// Nothing more was taken. Asking again gets the same answer.
	ErrAmountChanged = errors.New("already charged, with another amount")

	// ErrUnavailable means that no answer came. The money may have been taken.
	ErrUnavailable = errors.New("payment provider unavailable")
)

// ChargeUnknown is the type of the ApplicationError with which a checkout ends
// if the provider never answered, so that nobody knows whether it took the money.
const ChargeUnknown = "ChargeUnknown"

// Payments is the payment provider. Its calls cross a network.
type Payments interface {
	Charge(ctx context.Context, charge Charge) (chargeID string, err error)
}

// Payment is the input of the ChargeCard activity.
type Payment struct {
	OrderID   string
	CardToken string
	Amount    Cents
}
