package pool_test

// Temporal retries the activity, and no longer each account. So the pool rides
// out a passing error by itself. An outage is another matter: the attempt must
// fail, with its progress kept, and no account may be blamed for it.

import (
	"errors"
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep10_PassingErrorsAreRetriedAndOutagesFail(t *testing.T) {
	labtest.InMemory(t, "tell a hiccup from an outage", "account.go, pool.go, heartbeat.go", func(step *labtest.Step) {
		rideOutHiccups(step)
		// From account 100 on the bank is down, or else only its accounts are.
		failInOutage(step, func(b *sim.Bank, down bool) { b.SetDown(down) })
		failInOutage(step, func(b *sim.Bank, down bool) {
			if b.Fail(0, between(100, 1000)...); down {
				b.Fail(1000, between(100, 1000)...)
			}
		})
		keepLastProgress(step)
	})
}

func rideOutHiccups(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 50})
	b.Fail(2, 5, 6, 7, 8) // each times out twice
	b.LoseReply(20)       // is paid, and the reply is lost
	var result bank.Result
	if err := startBatch(step, b, 10).Wait(&result); err != nil {
		step.Failf("A few calls timed out twice, and the whole attempt failed.\n\nIn 1,000 accounts some call always " +
			"does, and the activity has only 3 attempts. Retry the call inside the pool.")
	}
	step.CheckLedger(b, period, result)
}

func failInOutage(step *labtest.Step, setDown func(b *sim.Bank, down bool)) {
	b := step.NewBank(sim.Config{Accounts: 1000})
	b.Hold(between(100, 1000)...)
	first := startBatch(step, b, 10)
	setDown(b, true)
	b.ReleaseAll()

	step.Advance(2 * time.Minute)
	if blamed := b.Audit(period).WronglyFailed; len(blamed) > 0 {
		step.Failf("The bank was down, and the pool filed %s as failures.\n\nThe run would report success with "+
			"hundreds of good accounts unpaid. Only bank.ErrRejected is about the account.", labtest.Accounts(blamed))
	}
	if !first.Ended() {
		step.Failf("The bank has been down for 2 minutes, and the pool is still trying.\n\nEach account is finding " +
			"that out for itself. When one gives up, stop the others, and leave the waiting to Temporal's retry.")
	}
	var application *temporal.ApplicationError
	switch err := first.Wait(nil); {
	case err == nil:
		step.Failf("The bank was down for 900 of 1,000 accounts, and the activity reported success.\n\n" +
			"Nothing will retry them. An outage is no fault of the accounts: return the error.")
	case errors.As(err, &application) && application.NonRetryable():
		step.Failf("The outage ended the activity with a non-retryable error. Outages pass: let Temporal retry.")
	}
	step.CheckNoLeaks()
	setDown(b, false)
	finish(step, b, first.Retry())
}

// keepLastProgress fails an attempt with no time for another tick of the clock.
func keepLastProgress(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 50})
	b.Reject(40)
	first := requireFilingErrorReturned(step, b, "was rejected")
	_ = first.Retry().Wait(nil) // it fails at the same account
	if again := b.Audit(period).Repeated; len(again) > 0 {
		step.Failf("An attempt failed just after it had finished 40 accounts, and the retry did %d of them again.\n\n"+
			"Record a last heartbeat before you return an error. Use the activity's own ctx for it: one recorded on "+
			"a context that you have cancelled can be lost.", len(again))
	}
}
