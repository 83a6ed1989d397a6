package checkout

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/shop"
)

// NormalizePostalCode drops all of a postal code's white space, and puts it in upper case.
func NormalizePostalCode(_ context.Context, postalCode string) (string, error) {
	return strings.ToUpper(strings.Join(strings.Fields(postalCode), "")), nil
}

// Activities are the activities that need something from the worker.
type Activities struct {
	VATRates map[string]int // in percent, by country
	Payments shop.Payments
}

// maxNet is above any real cart, and so far below the largest int64 that no sum can overflow.
const maxNet shop.Cents = 1_000_000_000_000

// PriceCart adds up a cart and its VAT.
func (a *Activities) PriceCart(_ context.Context, cart shop.Cart) (shop.Price, error) {
	rate, ok := a.VATRates[cart.Country]
	if !ok {
		return shop.Price{}, invalidCart("no VAT rate for country %q", cart.Country)
	}
	if len(cart.Items) == 0 {
		return shop.Price{}, invalidCart("the cart is empty")
	}
	var net shop.Cents
	for _, item := range cart.Items {
		if item.Quantity < 1 || item.UnitPrice < 0 {
			return shop.Price{}, invalidCart("item %s has quantity %d and price %d", item.SKU, item.Quantity, item.UnitPrice)
		}
		if item.UnitPrice > (maxNet-net)/shop.Cents(item.Quantity) {
			return shop.Price{}, invalidCart("the cart costs more than %d cents", maxNet)
		}
		net += item.UnitPrice * shop.Cents(item.Quantity)
	}
	// Adding half of the divisor rounds half up, with no float in between.
	vat := (net*shop.Cents(rate) + 50) / 100
	return shop.Price{Net: net, VAT: vat, Total: net + vat}, nil
}

// invalidCart is not retryable: the cart will be just as wrong next time.
func invalidCart(format string, args ...any) error {
	return temporal.NewNonRetryableApplicationError(fmt.Sprintf(format, args...), "InvalidCart", nil)
}

// ChargeCard takes the money and returns the charge's ID.
func (a *Activities) ChargeCard(ctx context.Context, payment shop.Payment) (string, error) {
	if payment.OrderID == "" {
		return "", temporal.NewNonRetryableApplicationError("the order has no ID to make a key from", "InvalidOrder", nil)
	}
	chargeID, err := a.Payments.Charge(ctx, shop.Charge{
		// The key names the order, so that every retry and rerun shares it.
		IdempotencyKey: "checkout/" + payment.OrderID,
		CardToken:      payment.CardToken,
		Amount:         payment.Amount,
	})
	if errors.Is(err, shop.ErrDeclined) {
		return "", temporal.NewNonRetryableApplicationError("the card was declined", "CardDeclined", err)
	}
	if errors.Is(err, shop.ErrAmountChanged) { // a receipt would show a price that was never charged
		return "", temporal.NewNonRetryableApplicationError("the order has changed since it was paid", "OrderChanged", err)
	}
	return chargeID, err
}
