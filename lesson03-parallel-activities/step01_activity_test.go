package parallel_test

// Temporal retries an activity that returns an error, unless the error is an
// ApplicationError marked non-retryable. So the activity has to sort the bank's
// answers: a rejection will be the same next time, and anything else may not.

import (
	"errors"
	"strings"
	"testing"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func TestStep01_ActivitySortsItsErrors(t *testing.T) {
	labtest.InMemory(t, "credit one account", "activities.go", func(step *labtest.Step) {
		const good, unlucky, interrupted, frozen, frozenInOutage = 0, 1, 2, 3, 4
		b := step.NewBank(sim.Config{Accounts: 5})
		start := func(n int) *labtest.Attempt {
			return step.StartActivity(sim.World{Bank: b}, activityName, parallel.AccountInput{Period: period, Account: b.Account(n)})
		}

		for range 2 { // as after a retry
			var interest bank.Cents
			step.Must(start(good).Wait(&interest))
			if owed, paid := b.Interest(good), b.Entry(period, good).Paid; interest != owed || paid != owed {
				step.Failf("The account is owed %d cents. The activity returned %d, and the bank has paid %d.\n\n"+
					"Any activity may run twice. bank.Accrue pays once, and returns the amount each time.", owed, interest, paid)
			}
		}

		b.Fail(1, unlucky)
		checkRetried(step, b, unlucky, start(unlucky).Wait(nil), "the bank timed out")

		b.Hold(interrupted)
		attempt := start(interrupted)
		attempt.Cancel()
		checkRetried(step, b, interrupted, attempt.Wait(nil), "the attempt's context ended")

		b.Reject(frozen, frozenInOutage)
		var rejection *temporal.ApplicationError
		switch err := start(frozen).Wait(nil); {
		case !errors.As(err, &rejection) || !rejection.NonRetryable():
			step.Failf("The bank rejected an account, and the activity did not return a non-retryable error.\n\n" +
				"The account will be just as frozen next time. Return the ApplicationError itself: wrapped in " +
				"fmt.Errorf, it is retried.")
		case rejection.Type() != parallel.RejectedErrorType:
			step.Failf("The error for a rejected account has the type %q, not RejectedErrorType.\n\n"+
				"The type is how the workflow will tell a bad account from a bank that is down.", rejection.Type())
		case !strings.Contains(rejection.Error(), "is frozen"):
			step.Failf("The error for a rejected account leaves out what the bank said.\n\nWhoever investigates it " +
				"needs those words. Make err.Error() the message.")
		case !b.Entry(period, frozen).Recorded:
			step.Failf("The bank rejected an account, and the activity did not record it with RecordFailure.\n\n" +
				"A result names only the first 20 failures. Nobody would investigate the rest.")
		}

		b.Observe(func(call sim.Call) { b.SetDown(call.Method == "RecordFailure") })
		checkRetried(step, b, frozenInOutage, start(frozenInOutage).Wait(nil), "RecordFailure failed")
		step.CheckNoLeaks()
	})
}

func checkRetried(step *labtest.Step, b *sim.Bank, account int, err error, trouble string) {
	var application *temporal.ApplicationError
	final := errors.As(err, &application) && (application.NonRetryable() || application.Type() == parallel.RejectedErrorType)
	if b.Entry(period, account).Recorded {
		step.Failf("When %s, the activity recorded the account as failed.\n\nOnly bank.ErrRejected means "+
			"a bad account. This one is still owed its interest.", trouble)
	}
	if err == nil || final {
		step.Failf("When %s, the activity did not return an error that Temporal would retry.\n\nThe account is "+
			"neither credited nor recorded as failed, and another attempt could fix that.", trouble)
	}
}
