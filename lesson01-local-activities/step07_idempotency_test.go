package checkout_test

// Temporal runs an activity at least once, not exactly once. When a reply is
// lost, nobody can tell whether the money moved, and the activity is retried.
// Only an idempotency key, which the provider checks, makes that safe.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	enumspb "go.temporal.io/api/enums/v1"
	failurepb "go.temporal.io/api/failure/v1"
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
				"The key must name the order. A run ID or a workflow ID names only one attempt to submit it.")
		}

		again := order
		again.CardToken, again.Cart = "card-2", cartOf("FR", 500, 1)
		callsBefore := payments.Calls()
		err := server.Start(checkout.QuickCheckoutWorkflow, again).Wait(nil)
		if len(payments.Taken()) != 1 {
			step.Failf("The same order was submitted again, with another card and a new price, and was charged a second time.\n\n" +
				"A customer who got no answer does that. Make the key from the order's ID alone.")
		}
		if err == nil {
			step.Failf("The same order was submitted again with a new price, and got a receipt for it. That price was never charged.\n\n" +
				"The provider answered with shop.ErrAmountChanged. Fail the checkout.")
		} else if payments.Calls() > callsBefore+1 {
			step.Failf("The provider answered with shop.ErrAmountChanged, and the charge was tried again.\n\n" +
				"The answer will not change. Return a non-retryable error from the activity.")
		} else if saysUnknown(err) {
			step.Failf("The provider answered with shop.ErrAmountChanged, and the checkout ended with the type shop.ChargeUnknown.\n\n" +
				"The customer would submit that order again and again. The workflow must treat it as an answer, as it does a decline.")
		}

		long := strings.Repeat("order-1", 12)
		for i, id := range []string{"order-2", "ORDER-1", long + "a", long + "b"} {
			order.ID = id
			step.Must(server.Start(checkout.QuickCheckoutWorkflow, order).Wait(nil))
			if len(payments.Taken()) != i+2 {
				step.Failf("A second order, on the same card and for the same amount, was not charged. Its ID is %q.\n\nIts key was an "+
					"earlier order's, so the provider treated it as a repeat. Make the key from the order's whole ID.", id)
			}
		}

		order.ID = ""
		charges := step.Runs("ChargeCard")
		if err := server.Start(checkout.QuickCheckoutWorkflow, order).Wait(nil); err == nil {
			step.Failf("An order with no ID was charged.\n\nIts key is empty, which is no protection, or is shared " +
				"with every other such order, which makes them free. Refuse it with a non-retryable error.")
		} else if saysUnknown(err) || step.Runs("ChargeCard") > charges+1 {
			step.Failf("An order with no ID was retried, or ended with the type shop.ChargeUnknown.\n\nNo money was taken, and " +
				"another try cannot help. Refuse it with a non-retryable error.")
		}

		order.ID, order.CardToken = "order-3", sim.DeclinedCard
		callsBefore = payments.Calls()
		err = server.Start(checkout.QuickCheckoutWorkflow, order).Wait(nil)
		if calls := payments.Calls() - callsBefore; err == nil || calls != 1 {
			step.Failf("A declined card should fail the checkout after one try. It was tried %d times.\n\nReturn "+
				"shop.ErrDeclined as a non-retryable error: the answer will not change, and card networks penalise repeats.", calls)
		}
		if saysUnknown(err) {
			step.Failf("A declined card ended the checkout with the type shop.ChargeUnknown.\n\nA decline is an answer: no money was taken.")
		}

		checkNoAnswer(step)
		checkNoPrice(step)
	})
}

// provider is a payment provider that is one function.
type provider func(context.Context) error

func (p provider) Charge(ctx context.Context, _ shop.Charge) (string, error) {
	return "charge-1", p(ctx)
}

// checkNoAnswer runs in testsuite, which skips the waits between attempts.
func checkNoAnswer(step *labtest.Step) {
	step.HideHistory() // the server's is of another order
	run := func(payments shop.Payments) error {
		env := step.NewWorkflowEnv(sim.World{Payments: payments})
		env.ExecuteWorkflow(checkout.QuickCheckoutWorkflow, newOrder())
		return env.GetWorkflowError()
	}
	for _, silence := range []error{shop.ErrUnavailable, context.DeadlineExceeded, io.ErrUnexpectedEOF} {
		var calls atomic.Int32
		err := run(provider(func(ctx context.Context) error {
			step.CheckContext(ctx, "The provider's Charge")
			calls.Add(1)
			return fmt.Errorf("send the charge: %w", silence)
		}))
		if calls.Load() < 2 {
			step.Failf("The provider's client said %q, and the charge was not tried again.\n\nOnly a refusal is an answer. "+
				"Return any other error so that Temporal retries it.", silence)
		}
		requireUnknown(step, err, fmt.Sprintf("Each ended with %q.", silence))
	}

	// Neither of these is an error that your activity returns.
	panicked := &failurepb.Failure{FailureInfo: &failurepb.Failure_ApplicationFailureInfo{
		ApplicationFailureInfo: &failurepb.ApplicationFailureInfo{Type: "PanicError"},
	}}
	for how, ending := range map[string]error{
		"Each reached its timeout.":                     temporal.NewTimeoutError(enumspb.TIMEOUT_TYPE_START_TO_CLOSE, nil),
		"The provider's client panicked on each reply.": temporal.GetDefaultFailureConverter().FailureToError(panicked),
	} {
		step.BeforeActivity(func(_ context.Context, run labtest.ActivityRun) error {
			if run.Name == "ChargeCard" {
				return ending
			}
			return nil
		})
		requireUnknown(step, run(&sim.Payments{}), how)
	}

	step.BeforeActivity(nil)
}

// checkNoPrice runs carts that must never reach the provider.
func checkNoPrice(step *labtest.Step) {
	const most = math.MaxInt64
	for _, cart := range []shop.Cart{
		cartOf("XX", 100, 1), cartOf("FR", most/2+2, 4), cartOf("FR", most/10*9, 1), join(cartOf("FR", most, 1), cartOf("FR", most, 1)),
	} {
		order, payments := newOrder(), &sim.Payments{}
		order.Cart = cart
		env := step.NewWorkflowEnv(sim.World{Payments: payments})
		env.ExecuteWorkflow(checkout.QuickCheckoutWorkflow, order)
		if taken := payments.Taken(); len(taken) > 0 {
			step.Failf("A cart that costs more than an int64 can hold was charged %d cents.\n\nGo's integers overflow without an error, "+
				"so a customer who types a huge quantity chooses the price. Let PriceCart refuse a cart that is too large.", taken[0].Amount)
		}
		if saysUnknown(env.GetWorkflowError()) {
			step.Failf("A cart that has no price ended the checkout with the type shop.ChargeUnknown.\n\nThe card was never tried.")
		}
	}
}

func requireUnknown(step *labtest.Step, err error, how string) {
	if !saysUnknown(err) {
		step.Failf("No attempt at the charge got an answer. %s The checkout did not end with an error of the type "+
			"shop.ChargeUnknown.\n\nAny of those attempts may have taken the money. A customer who is told that the payment "+
			"failed orders again under a new ID, and pays twice.", how)
	}
}

func saysUnknown(err error) bool {
	var application *temporal.ApplicationError
	return errors.As(err, &application) && application.Type() == shop.ChargeUnknown
}
