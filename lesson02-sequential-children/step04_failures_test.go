package children_test

// A child's failure is only an error from Get, and the parent decides what it
// means. A frozen account is that account's problem: record it and go on. A bank
// that is down is the batch's problem, and must not look like many bad accounts.

import (
	"context"
	"strings"
	"testing"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep04_ABadAccountIsReportedAndAnOutageIsNot(t *testing.T) {
	labtest.InMemory(t, "report a bad account, and go on", "workflow.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 4})
		b.Reject(1)
		b.Observe(func(call sim.Call) { // account 2 is frozen at the last moment
			if call.Account == 2 && call.Method == "Credit" {
				b.Reject(2)
			}
		})
		chain := runBatch(step, b, impatient(step, batchOf(b)))
		if chain.Err != nil && strings.Contains(chain.Err.Error(), "frozen") {
			step.Failf("One frozen account ended the batch, and those after it were not paid.\n\nAsk the given " +
				"function rejection whether the child's error is a rejection. If it is, record the account and go on.")
		}
		step.Must(chain.Err)
		step.CheckLedger(b, period, chain.Result)
		for _, failure := range chain.Result.Failures {
			if !strings.Contains(failure.Reason, "frozen") {
				step.Failf("The reason for %s does not say that it is frozen:\n\n%s\n\nA result keeps 200 bytes of a reason, "+
					"and the SDK's wrapping fills them. Use the ApplicationError's Message.", failure.AccountID, failure.Reason)
			}
		}

		step.BeforeActivity(func(context.Context, labtest.ActivityRun) error {
			step.BeforeActivity(nil)
			rejection := temporal.NewNonRetryableApplicationError("frozen", children.AccountRejected, nil)
			return temporal.NewNonRetryableApplicationError("wrapped", "wrapError", rejection)
		})
		if b = step.NewBank(sim.Config{Accounts: 1}); runBatch(step, b, impatient(step, batchOf(b))).Result.Failed != 1 {
			step.Failf("A rejection came wrapped in another ApplicationError, and was not recognised.\n\nOne fmt.Errorf " +
				"in the child does that, and errors.As stops at the first. Walk the chain with errors.Unwrap.")
		}

		requireBatchFails(step, "the bank was down", func(b *sim.Bank) { b.SetDown(true) })
		requireBatchFails(step, "LoadProfile was down", func(b *sim.Bank) { b.SetDown(true, "LoadProfile") })
		requireBatchFails(step, "a rejected account could not be recorded", func(b *sim.Bank) {
			b.Reject(1)
			b.SetDown(true, "RecordFailure")
		})
	})
}

func requireBatchFails(step *labtest.Step, trouble string, arrange func(*sim.Bank)) {
	b := step.NewBank(sim.Config{Accounts: 3})
	arrange(b)
	switch chain := runBatch(step, b, impatient(step, batchOf(b))); {
	case chain.Err == nil:
		step.Failf("The batch reported success although %s.\n\nNobody checks a batch that succeeded. Fail it, "+
			"so that somebody runs it again when the bank is back.", trouble)
	case b.Audit(period).Failed > 0:
		step.Failf("The batch recorded an account as failed because %s.\n\nOnly a rejection means that the account is bad.", trouble)
	}
}
