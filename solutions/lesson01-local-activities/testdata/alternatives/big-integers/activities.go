package checkout

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/shop"
)

// The types of the errors that a retry cannot cure.
const (
	invalidCart  = "InvalidCart"
	invalidOrder = "InvalidOrder"
	cardDeclined = "CardDeclined"
)

// NormalizePostalCode drops all of a postal code's white space, and puts it in upper case.
func NormalizePostalCode(ctx context.Context, postalCode string) (string, error) {
	return strings.ToUpper(strings.Join(strings.Fields(postalCode), "")), nil
}

// Activities are the activities that need something from the worker.
type Activities struct {
	VATRates map[string]int // in percent, by country
	Payments shop.Payments
}

// PriceCart adds up a cart and its VAT.
func (a *Activities) PriceCart(ctx context.Context, cart shop.Cart) (shop.Price, error) {
	price, err := priceWithVAT(cart, a.VATRates)
	if err != nil {
		// Pricing does no I/O, so another attempt would fail in the same way.
		return shop.Price{}, temporal.NewNonRetryableApplicationError(err.Error(), invalidCart, nil)
	}
	return price, nil
}

func priceWithVAT(cart shop.Cart, rates map[string]int) (shop.Price, error) {
	rate, ok := rates[cart.Country]
	if !ok {
		return shop.Price{}, fmt.Errorf("no VAT rate for country %q", cart.Country)
	}
	if len(cart.Items) == 0 {
		return shop.Price{}, errors.New("the cart has no items")
	}

	// Big integers, so that a huge quantity cannot wrap around to a small price.
	net := new(big.Int)
	for _, item := range cart.Items {
		switch {
		case item.Quantity < 1:
			return shop.Price{}, fmt.Errorf("item %q has quantity %d", item.SKU, item.Quantity)
		case item.UnitPrice < 0:
			return shop.Price{}, fmt.Errorf("item %q has a negative price", item.SKU)
		}
		line := big.NewInt(int64(item.UnitPrice))
		net.Add(net, line.Mul(line, big.NewInt(int64(item.Quantity))))
	}

	// Adding half the divisor first rounds half up.
	vat := new(big.Int).Mul(net, big.NewInt(int64(rate)))
	vat.Add(vat, big.NewInt(50)).Quo(vat, big.NewInt(100))
	total := new(big.Int).Add(net, vat)
	if !total.IsInt64() {
		return shop.Price{}, errors.New("the cart's total is too large")
	}
	return shop.Price{
		Net:   shop.Cents(net.Int64()),
		VAT:   shop.Cents(vat.Int64()),
		Total: shop.Cents(total.Int64()),
	}, nil
}

// ChargeCard takes the money and returns the charge's ID.
func (a *Activities) ChargeCard(ctx context.Context, payment shop.Payment) (string, error) {
	if payment.OrderID == "" {
		// All such orders would share one key, and only the first would pay.
		return "", temporal.NewNonRetryableApplicationError("the order has no ID", invalidOrder, nil)
	}

	chargeID, err := a.Payments.Charge(ctx, shop.Charge{
		// The same for a retry and for an order that is submitted again.
		IdempotencyKey: "checkout/" + payment.OrderID,
		CardToken:      payment.CardToken,
		Amount:         payment.Amount,
	})
	switch {
	case errors.Is(err, shop.ErrDeclined):
		return "", temporal.NewNonRetryableApplicationError("the card was declined", cardDeclined, err)
	case errors.Is(err, shop.ErrAmountChanged):
		return "", temporal.NewNonRetryableApplicationError("the order was paid at another price", invalidOrder, err)
	case err != nil:
		return "", fmt.Errorf("charge order %s: %w", payment.OrderID, err)
	}
	return chargeID, nil
}
