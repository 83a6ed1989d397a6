package parallel_test

// Each activity has its own retries, so a passing fault costs one account a second
// and the others nothing. When the attempts run out, the fault is the bank's and
// not the account's. Then the batch must fail, where somebody will see it.

import (
	"errors"
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep04_RetriesAreBoundedAndAnOutageFailsTheRun(t *testing.T) {
	labtest.InMemory(t, "retry alone, and fail in an outage", "workflow.go", func(step *labtest.Step) {
		// Account 1 times out twice, and the reply to account 2's credit is lost.
		b := step.NewBank(sim.Config{Accounts: 4})
		b.Fail(2, 1)
		b.LoseReply(2)
		chain := runBatch(step, b, batchOf(b), nil)
		checkAttempts(step, b, "timed out twice")
		checkDone(step, b, chain)
		if attempt := step.Commands(activityName)[0].Activity.StartToCloseTimeout; attempt < time.Minute || attempt > 10*time.Minute {
			step.Failf("An attempt has a StartToCloseTimeout of %v, and should have 5 minutes.\n\nMuch less gives up "+
				"on a slow bank. Much more is how long an account waits after its worker has died.", attempt)
		}

		// Account 1 never gets through, while RecordFailure works and account 3 is slow.
		b = step.NewBank(sim.Config{Accounts: 4})
		b.Fail(100, 1)
		b.Hold(3)
		chain = runBatch(step, b, batchOf(b), after(50*time.Second, b.ReleaseAll))
		checkAttempts(step, b, "always times out")
		checkOutageFailed(step, b, chain.Err, "Every attempt at one account timed out")
		if b.Entry(period, 3).Credits == 0 {
			step.Failf("The batch failed while account 3 was still in flight.\n\nThat activity goes on moving money " +
				"after the workflow has closed, and its outcome is in no history. Remember the error, wait for " +
				"the other futures, and then return it.")
		}

		b = step.NewBank(sim.Config{Accounts: 4})
		b.SetDown(true)
		checkOutageFailed(step, b, runBatch(step, b, batchOf(b), nil).Err, "The whole bank was down")
	})
}

func checkAttempts(step *labtest.Step, b *sim.Bank, trouble string) {
	if attempts := b.Entry(period, 1).Starts; attempts != 3 {
		step.Failf("An account that %s had %d attempts, not 3.\n\nWith too few, a passing fault fails the batch. "+
			"With too many, an outage goes unreported while every account keeps calling.", trouble, attempts)
	}
	if attempts := b.Entry(period, 0).Starts; attempts != 1 {
		step.Failf("An account with no trouble had %d attempts.\n\nLeave retries to the RetryPolicy, which repeats "+
			"only the activity that failed.", attempts)
	}
}

func checkOutageFailed(step *labtest.Step, b *sim.Bank, err error, trouble string) {
	switch filed := b.Audit(period).WronglyFailed; {
	case err == nil:
		step.Failf("%s, and the batch reported success.\n\nNo alert fires, and customers go without their "+
			"interest. Only an error of the type RejectedErrorType is an account's failure. Any other fails the run.", trouble)
	case len(filed) > 0:
		step.Failf("%s, and the batch filed %s as failed.\n\nAn outage says nothing about an account.", trouble, labtest.Accounts(filed))
	case !errors.As(err, new(*temporal.ActivityError)):
		step.Failf("%s, and the batch's error does not have the activity's as its cause.\n\nWrap it with %%w: the chain "+
			"of causes is what callers test, and what the Web UI shows.", trouble)
	}
}
