package children_test

// Temporal runs an activity at least once, so one that moves money needs an
// idempotency key. It also retries any error, so the activity must say which
// errors are final, in a form that survives the trip to the workflow.

import (
	"errors"
	"strings"
	"testing"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep01_TheCreditIsPaidOnceAndErrorsAreSorted(t *testing.T) {
	labtest.InMemory(t, "credit once, and classify the errors", "credit.go, errors.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 3})
		env := step.NewActivityEnv()
		env.RegisterActivity(&children.Activities{Bank: b})
		amount := bank.Cents(250)
		credit := func(month string, n int) error {
			_, err := env.ExecuteActivity("CreditInterest", children.CreditInput{
				Account: children.AccountInput{Period: month, AccountID: sim.ID(n)}, Amount: amount,
			})
			return err
		}

		// Each call is a new activity, as it is when a batch is run again.
		for _, c := range []struct {
			month string
			n     int
		}{{period, 0}, {period, 0}, {period, 1}, {"2027-02", 0}} {
			step.Must(credit(c.month, c.n))
			switch entry := b.Entry(c.month, c.n); {
			case entry.Credits > 1:
				step.Failf("CreditInterest ran twice for one account and period, and paid twice.\n\nA reply can be " +
					"lost and a batch run again. The key must be the same each time, so no attempt or run goes into it.")
			case entry.Credits == 0:
				step.Failf("Account %d was not paid for %s.\n\nThe bank pays nothing for a key that it has seen. "+
					"Each account and each period needs a key of its own.", c.n, c.month)
			case entry.Paid != 250:
				step.Failf("Account %d was paid %d cents, and the input's Amount is 250.", c.n, entry.Paid)
			}
		}

		amount = 260
		if step.Must(credit(period, 0)); b.Entry(period, 0).Credits > 1 {
			step.Failf("A rerun worked out another amount for the same account and period, and paid twice.\n\n" +
				"The key names the payment, so leave the amount out of it.")
		}

		b.Reject(2)
		var application *temporal.ApplicationError
		switch err := credit(period, 2); {
		case !errors.As(err, &application) || !application.NonRetryable():
			step.Failf("The bank rejected an account, and CreditInterest returned no non-retryable error.\n\n" +
				"The account will be just as frozen next time, and every account after it waits through the retries.")
		case application.Type() != children.AccountRejected || !strings.Contains(application.Message(), "frozen"):
			step.Failf("A rejection has the type %q and the message %q.\n\nIt needs the type AccountRejected, by which "+
				"the batch will know it, and the bank's own words.", application.Type(), application.Message())
		}

		b.SetDown(true)
		if err := credit(period, 2); !errors.As(err, &application) || application.NonRetryable() || application.Type() == children.AccountRejected {
			step.Failf("The bank was down, and CreditInterest returned no error to be retried.\n\n" +
				"bank.ErrUnavailable says nothing about the account. Return it as it is.")
		}
	})
}
