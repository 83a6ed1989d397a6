package children_test

// A workflow is not a transaction: when it fails, what its activities did stays
// done. An account can be frozen, or the bank go down, between the credit and
// the statement. The result must still tell the truth about the money.

import (
	"testing"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep09_APaidAccountIsNeverCountedAsFailed(t *testing.T) {
	labtest.InMemory(t, "handle a failure after the credit", "account.go, workflow.go", func(step *labtest.Step) {
		b := bankThatFreezesAfterPaying(step)
		chain := runBatch(step, b, batchOf(b))
		step.Must(chain.Err)
		if chain.Result.Failed > 0 {
			step.Failf("The result counts %d accounts as failed, and the bank has paid them. They were frozen just after "+
				"their credit.\n\nThe totals no longer match the ledger, and somebody may pay them again by hand.", chain.Result.Failed)
		}
		step.CheckLedger(b, period, chain.Result)
		for _, n := range []int{1, 3} {
			if !b.Entry(period, n).Recorded {
				step.Failf("Account %d was paid and got no statement, and nobody is told.\n\nIts workflow has completed, "+
					"so no later batch will touch it. Record it with RecordFailure, and say in the reason that it is paid.", n)
			}
		}

		// An outage is different: it is temporary, so the child must fail and be run again.
		for _, broken := range []string{"RecordFailure", "SendStatement"} {
			b = bankThatFreezesAfterPaying(step)
			b.SetDown(true, broken)
			if runBatch(step, b, impatient(step, batchOf(b))).Err == nil || b.Entry(period, 0).Recorded {
				step.Failf("%s was unavailable after a credit, and the batch did not simply fail.\n\nReturn that error, and "+
					"record no failure for it. After an outage, a rerun finishes the account, and the key keeps it from being paid twice.", broken)
			}
		}
		b.SetDown(false)
		chain = runBatch(step, b, batchOf(b))
		step.Must(chain.Err)
		step.CheckLedger(b, period, chain.Result)

		// The child cannot always know that it has paid.
		b = step.NewBank(sim.Config{Accounts: 6})
		meet(step, b, bank.Limits{}, sim.PaidThenFrozen).MustFinish("The SetAside activity asks the bank before it records a failure.")
		b = step.NewBank(sim.Config{Accounts: 6})
		meet(step, b, bank.Limits{}, sim.CannotSay).MustFinish("If the bank cannot say whether it paid, the outcome is Unknown.")
	})
}

func bankThatFreezesAfterPaying(step *labtest.Step) *sim.Bank {
	b := step.NewBank(sim.Config{Accounts: 4})
	b.Observe(func(call sim.Call) {
		if (call.Account == 1 && call.Method == "SendStatement") || call.Method == "UpdateLinkedProducts" {
			b.Reject(call.Account)
		}
	})
	return b
}
