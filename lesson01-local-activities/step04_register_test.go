package checkout_test

// Workflow code names a method through a nil pointer, and the worker looks the
// name up among what it has registered. For a local activity that it does not
// find, it calls the method as given: on nil.

import (
	"testing"

	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
)

func TestStep04_TheWorkerRegistersTheStruct(t *testing.T) {
	labtest.InMemory(t, "register the workflow and the struct", "worker.go", func(step *labtest.Step) {
		world := sim.World{Payments: &sim.Payments{}}

		if err := step.StartActivity(world, "PriceCart", newOrder().Cart).Wait(nil); err != nil {
			step.Failf("Your worker cannot price a French cart: Register gives it no Activities with the VAT table " +
				"in it.\n\nThe workflow names PriceCart through a nil pointer. Unless the worker has registered a real " +
				"one, the local activity runs on nil, and panics.")
		}

		// By name, as a client starts it, so that it too must be registered.
		env := step.NewWorkflowEnv(world)
		env.ExecuteWorkflow("QuickCheckoutWorkflow", newOrder())

		var receipt shop.Receipt
		step.Must(env.GetWorkflowResult(&receipt))
		if receipt != rightReceipt {
			step.Failf("With what Register gives a worker, the receipt is wrong:\n\n  got   %+v\n  want  %+v", receipt, rightReceipt)
		}
	})
}
