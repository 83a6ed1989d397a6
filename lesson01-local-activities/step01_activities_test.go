package checkout_test

// An activity is a plain Go function, and the SDK's TestActivityEnvironment runs
// one by itself. Temporal cares about the kind of error that it returns: any
// error is retried, unless it is an ApplicationError marked non-retryable.

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	checkout "temporallab/lesson01-local-activities"
)

func TestStep01_ActivitiesAreRight(t *testing.T) {
	labtest.InMemory(t, "write the two short activities", "activities.go", func(step *labtest.Step) {
		rates := shop.VATRates()
		rates["LU"] = 17 // the table is the worker's, and may change
		rates["GG"] = 0
		env := step.NewActivityEnv()
		env.RegisterActivity(checkout.NormalizePostalCode)
		env.RegisterActivity(&checkout.Activities{VATRates: rates})

		for _, typed := range []string{"SW1A1AA", " sw1a 1aa ", "\tsw1a\t1 aa\r\n", "sw1a\u00a01aa"} {
			var got string
			value, err := env.ExecuteActivity(checkout.NormalizePostalCode, typed)
			step.Must(err)
			step.Must(value.Get(&got))
			require.Equal(step, "SW1A1AA", got, "NormalizePostalCode(%q) is wrong.", typed)
		}

		for _, c := range []struct {
			cart     shop.Cart
			net, vat shop.Cents
			why      string
		}{
			{newOrder().Cart, 2000, 400, "Add up price times quantity, then take the country's rate."},
			{cartOf("ES", 100, 3), 300, 63, "Each country has its own rate."},
			{cartOf("LU", 100, 1), 100, 17, "Read the rate from a.VATRates."},
			{cartOf("DE", 1999, 1), 1999, 380, "It is 379.81 before rounding. Cutting off the fraction underpays the tax."},
			{cartOf("DE", 1001, 1), 1001, 190, "It is 190.19 before rounding, which rounds down."},
			{cartOf("DE", 50, 1), 50, 10, "It is 9.5 before rounding, and a half rounds up."},
			{cartOf("DE", 49, 421), 20629, 3920, "Round once, on the whole cart, and not for each item."},
			{cartOf("ES", 0, 1), 0, 0, "An item may be free."},
			{cartOf("GG", 100, 1), 100, 0, "A rate of 0 is a rate. Only a country that is not in the table is unknown."},
			{join(cartOf("DE", 50, 1), cartOf("DE", 50, 1)), 100, 19, "Count every line, also if two name the same item. Round once, on the whole cart."},
			{cartOf("DE", 99_999_950, 3), 299_999_850, 56_999_972, "A large cart must be exact too. Use integers."},
		} {
			var got shop.Price
			value, err := env.ExecuteActivity("PriceCart", c.cart)
			step.Must(err)
			step.Must(value.Get(&got))
			if want := (shop.Price{Net: c.net, VAT: c.vat, Total: c.net + c.vat}); got != want {
				step.Failf("PriceCart is wrong for a cart in %s:\n\n  got   %+v\n  want  %+v\n\n%s", c.cart.Country, got, want, c.why)
			}
		}

		requireRefused(step, env, cartOf("XX", 100, 1), "an unknown country")
		requireRefused(step, env, cartOf("FR", 100, 0), "a quantity of 0")
		requireRefused(step, env, cartOf("FR", 100, -1), "a quantity of -1")
		requireRefused(step, env, cartOf("FR", -100, 1), "a negative price")
		requireRefused(step, env, shop.Cart{Country: "FR"}, "no items")
		requireRefused(step, env, join(cartOf("FR", 900, 1), cartOf("FR", -100, 1)), "a negative price on its second line")
		requireRefused(step, env, join(cartOf("FR", 900, 1), cartOf("FR", 100, 0)), "a quantity of 0 on its second line")
	})
}

func requireRefused(step *labtest.Step, env *testsuite.TestActivityEnvironment, cart shop.Cart, fault string) {
	_, err := env.ExecuteActivity("PriceCart", cart)
	if err == nil {
		step.Failf("PriceCart accepted a cart with %s.\n\nThe card would be charged a wrong amount.", fault)
	}
	var application *temporal.ApplicationError
	if !errors.As(err, &application) || !application.NonRetryable() {
		step.Failf("For a cart with %s, PriceCart returned an error that Temporal would retry:\n\n%v\n\n"+
			"The cart will be just as wrong next time, and the customer waits through every attempt.", fault, errors.Unwrap(err))
	}
}

func cartOf(country string, unitPrice shop.Cents, quantity int) shop.Cart {
	return shop.Cart{Country: country, Items: []shop.Item{{SKU: "tea", UnitPrice: unitPrice, Quantity: quantity}}}
}

func join(first, second shop.Cart) shop.Cart {
	first.Items = append(first.Items, second.Items...)
	return first
}
