package checkout_test

// The workflow decides how an activity runs, by the call that it makes. The
// SDK's TestWorkflowEnvironment runs a workflow and its activities in memory,
// and the kit notes each command that the workflow gives.

import (
	"testing"

	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

func TestStep02_TwoLocalActivitiesAndARegularOne(t *testing.T) {
	labtest.InMemory(t, "run two local activities and a regular one", "workflow.go, activities.go", func(step *labtest.Step) {
		payments := &sim.Payments{}
		env := envWithActivities(step, payments)

		env.ExecuteWorkflow(checkout.QuickCheckoutWorkflow, newOrder())

		var receipt shop.Receipt
		step.Must(env.GetWorkflowResult(&receipt))
		for _, name := range []string{"NormalizePostalCode", "PriceCart", "ChargeCard"} {
			commands := step.Commands(name)
			switch {
			case len(commands) == 0:
				step.Failf("The workflow never ran %s as an activity.\n\nA plain function call leaves nothing in the "+
					"history. It runs again on every replay, and its answer changes when the code or the VAT table does.", name)
			case len(commands) > 1:
				step.Failf("The workflow ran %s %d times. Once is enough.", name, len(commands))
			case name == "ChargeCard" && commands[0].Local != nil:
				step.Failf("ChargeCard ran as a local activity.\n\nThe server knows nothing of a local activity until " +
					"it is over, so after a crash there is no record that money moved. Work that crosses a network " +
					"is a regular activity.")
			case name != "ChargeCard" && commands[0].Local == nil:
				step.Failf("%s ran as a regular activity.\n\nThat is 6 events and a trip through the task queue, "+
					"for microseconds of work. Use workflow.ExecuteLocalActivity.", name)
			}
		}

		if payment, _ := step.Commands("ChargeCard")[0].Args[0].(shop.Payment); payment.OrderID != newOrder().ID {
			step.Failf("The Payment that the workflow passed to ChargeCard has the OrderID %q.\n\nAn activity knows only "+
				"its input, and this one will need to know which order it charges.", payment.OrderID)
		}
		if taken := payments.Taken(); len(taken) != 1 || taken[0].Amount != 2400 || taken[0].CardToken != "card-1" {
			step.Failf("The provider should have taken 2400 cents from card-1, once: the total with VAT. It took:\n\n  %+v", taken)
		}
		if receipt != rightReceipt {
			step.Failf("The receipt should hold all three results:\n\n  got   %+v\n  want  %+v", receipt, rightReceipt)
		}
	})
}
