package parallel_test

// Each activity has its own retries, so a temporary fault costs one account a second
// and the others nothing. When the attempts run out, the fault is the bank's and
// not the account's. Then the batch must fail, where somebody will see it.

import (
	"context"
	"errors"
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func TestStep04_RetriesAreBoundedAndAnOutageFailsTheRun(t *testing.T) {
	labtest.InMemory(t, "retry one account, and fail in an outage", "workflow.go", func(step *labtest.Step) {
		// Account 1 times out twice, and the reply to account 2's credit is lost.
		b := step.NewBank(sim.Config{Accounts: 4})
		b.Fail(2, 1)
		b.LoseReply(2)
		chain := runBatch(step, b, batchOf(b), nil)
		checkAttempts(step, b)
		checkDone(step, b, chain)
		checkOptions(step, step.Commands(activityName)[0].Activity)

		// The activity of account 1 fails on every attempt, while account 3 is slow.
		b = step.NewBank(sim.Config{Accounts: 4})
		b.Hold(3)
		step.BeforeActivity(func(ctx context.Context, _ labtest.ActivityRun) error {
			if labtest.InputOf[parallel.AccountInput](ctx).Account.ID == sim.ID(1) {
				return temporal.NewNonRetryableApplicationError("no attempt is left", "OutOfAttempts", nil)
			}
			return nil
		})
		chain = runBatch(step, b, batchOf(b), after(20*time.Second, b.ReleaseAll))
		step.BeforeActivity(nil)
		checkOutageFailed(step, b, chain.Err, "One account's activity failed with an error that is not a rejection")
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

// checkOptions also accepts what step 12 asks for: a deadline, and heartbeats.
func checkOptions(step *labtest.Step, options *workflow.ActivityOptions) {
	if attempt := options.StartToCloseTimeout; options.HeartbeatTimeout == 0 && (attempt < time.Minute || attempt > 10*time.Minute) {
		step.Failf("An attempt has a StartToCloseTimeout of %v, and should have 5 minutes.\n\nMuch less gives up "+
			"on a slow bank. Much more is how long an account waits after its worker has died.", attempt)
	}
	if options.ScheduleToCloseTimeout == 0 && options.RetryPolicy != nil && options.RetryPolicy.MaximumAttempts > 10 {
		step.Failf("An account has %d attempts, and should have 3.\n\nWith so many and no deadline, an outage goes "+
			"unreported while every account keeps calling.", options.RetryPolicy.MaximumAttempts)
	}
}

func checkAttempts(step *labtest.Step, b *sim.Bank) {
	if attempts := b.Entry(period, 1).Starts; attempts != 3 {
		step.Failf("An account that timed out twice had %d attempts, not 3.\n\nWith too few, a brief failure fails the batch.", attempts)
	}
	if attempts := b.Entry(period, 0).Starts; attempts != 1 {
		step.Failf("An account with no trouble had %d attempts.\n\nLeave retries to the RetryPolicy, which repeats "+
			"only the activity that failed.", attempts)
	}
}

func checkOutageFailed(step *labtest.Step, b *sim.Bank, err error, trouble string) {
	switch recorded := b.Audit(period).WronglyFailed; {
	case err == nil:
		step.Failf("%s, and the batch reported success.\n\nNobody gets an alert, and customers do not get their "+
			"interest. Only an error of the type RejectedErrorType is an account's failure. Any other fails the run.", trouble)
	case len(recorded) > 0:
		step.Failf("%s, and the batch recorded %s as failed.\n\nAn outage says nothing about an account.", trouble, sim.Accounts(recorded))
	case !errors.As(err, new(*temporal.ActivityError)):
		step.Failf("%s, and the batch's error does not have the activity's as its cause.\n\nCallers test the chain of causes, "+
			"and the Web UI shows it. Wrap one error with one %%w. Temporal keeps no cause of an errors.Join, or of an error with several %%w.", trouble)
	}
}
