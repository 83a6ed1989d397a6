package checkout_test

// Temporal runs an activity at least once, not exactly once. When a reply is
// lost, nobody can tell whether the money moved, and the activity is retried.
// Only an idempotency key, honoured by the provider, makes that safe.

import (
	"errors"
	"testing"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

func TestStep07_ARetriedChargeTakesTheMoneyOnce(t *testing.T) {
	labtest.OnServer(t, "charge once", "activities.go, workflow.go", func(step *labtest.Step, server *labtest.Server) {
		payments := &sim.Payments{}
		server.StartWorker(sim.World{Payments: payments})

		order := newOrder()
		order.CardToken = sim.LostReplyCard
		step.Must(server.Start(checkout.QuickCheckoutWorkflow, order).Wait(nil))
		if taken := len(payments.Taken()); taken != 1 {
			step.Failf("The provider took the money and its reply was lost. The retry charged the card again: %d charges "+
				"for one order.\n\nGive the charge an IdempotencyKey that is the same on every attempt.", taken)
		}
		// The markers were written before the charge began, and its retry is the server's business.
		if runs := step.Runs("NormalizePostalCode") + step.Runs("PriceCart"); runs != 2 {
			step.Failf("Retrying the charge made the local activities run again: %d runs, not 2.\n\n"+
				"Leave retries to the activity's RetryPolicy.", runs)
		}
		step.Logf("%d attempts at the charge, 1 charge, and each local activity ran once.", step.Runs("ChargeCard"))

		step.Must(server.Start(checkout.QuickCheckoutWorkflow, order).Wait(nil))
		if len(payments.Taken()) != 1 {
			step.Failf("The same order was submitted again, as a new workflow, and charged again.\n\n" +
				"The key must name the order. A run ID or a workflow ID names only one try at it.")
		}

		order.ID = "order-2"
		step.Must(server.Start(checkout.QuickCheckoutWorkflow, order).Wait(nil))
		if len(payments.Taken()) != 2 {
			step.Failf("A second order, on the same card and for the same amount, was not charged.\n\nIts key was the " +
				"first order's, so the provider took it for a repeat. Make the key from the order's ID.")
		}

		order.ID = ""
		if server.Start(checkout.QuickCheckoutWorkflow, order).Wait(nil) == nil {
			step.Failf("An order with no ID was charged.\n\nIts key is empty, which is no protection, or is shared " +
				"with every other such order, which makes them free. Refuse it with a non-retryable error.")
		}

		order.ID, order.CardToken = "order-3", sim.DeclinedCard
		callsBefore := payments.Calls()
		err := server.Start(checkout.QuickCheckoutWorkflow, order).Wait(nil)
		if calls := payments.Calls() - callsBefore; err == nil || calls != 1 {
			step.Failf("A declined card should fail the checkout after one try. It was tried %d times.\n\nReturn "+
				"shop.ErrDeclined as a non-retryable error: the answer will not change, and card networks penalise repeats.", calls)
		}
		if saysUnknown(err) {
			step.Failf("A declined card ended the checkout with the type shop.ChargeUnknown.\n\nA decline is an answer: no money was taken.")
		}

		checkNoAnswer(step)
	})
}

// checkNoAnswer runs in testsuite, which skips the waits between attempts.
func checkNoAnswer(step *labtest.Step) {
	order := newOrder()
	order.CardToken = sim.OfflineCard
	env := step.NewWorkflowEnv(sim.World{Payments: &sim.Payments{}})
	env.ExecuteWorkflow(checkout.QuickCheckoutWorkflow, order)
	if !saysUnknown(env.GetWorkflowError()) {
		step.Failf("No attempt at the charge got an answer, and the checkout did not end with an error of the type " +
			"shop.ChargeUnknown.\n\nAny of those attempts may have taken the money. A customer who is told that the payment " +
			"failed orders again under a new ID, and pays twice.")
	}
}

func saysUnknown(err error) bool {
	var application *temporal.ApplicationError
	return errors.As(err, &application) && application.Type() == shop.ChargeUnknown
}
