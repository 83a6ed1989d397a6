package checkout_test

import (
	"testing"

	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

func TestMain(m *testing.M) {
	labtest.Main(m, labtest.Lesson{
		TaskQueue:     checkout.TaskQueue,
		WorkerOptions: checkout.WorkerOptions,
		Register:      func(r worker.Registry, world sim.World) { checkout.Register(r, world.Payments) },
	})
}

func newOrder() shop.Order {
	return shop.Order{
		ID:         "order-1",
		PostalCode: " f-75 001 ",
		CardToken:  "card-1",
		Cart: shop.Cart{Country: "FR", Items: []shop.Item{
			{SKU: "tea", UnitPrice: 450, Quantity: 2},
			{SKU: "mug", UnitPrice: 1100, Quantity: 1},
		}},
	}
}

// rightReceipt is the receipt for newOrder.
var rightReceipt = shop.Receipt{
	PostalCode: "F-75001",
	Price:      shop.Price{Net: 2000, VAT: 400, Total: 2400},
	ChargeID:   "charge-1",
}

// envWithActivities stands in for Register, which is not written until step 4.
func envWithActivities(step *labtest.Step, payments shop.Payments) *testsuite.TestWorkflowEnvironment {
	env := step.NewBareWorkflowEnv()
	env.RegisterActivity(checkout.NormalizePostalCode)
	env.RegisterActivity(&checkout.Activities{VATRates: shop.VATRates(), Payments: payments})
	return env
}
