package pool_test

// Temporal no longer sees single accounts, so the activity must do the
// bookkeeping: each account ends up credited, or recorded as failed. The bank's
// ledger is the judge of that, and the result must agree with it.

import (
	"testing"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep02_EveryAccountIsAccountedFor(t *testing.T) {
	labtest.InMemory(t, "finish every account", "pool.go, account.go", func(step *labtest.Step) {
		for _, accounts := range []int{0, 1, 200} {
			b := step.NewBank(sim.Config{Accounts: accounts})
			finish(step, b, startBatch(step, b, 10))
			step.CheckNoLeaks()
		}

		b := step.NewBank(sim.Config{Accounts: 200})
		b.Reject(between(100, 130)...)
		var result bank.Result
		if err := startBatch(step, b, 10).Wait(&result); err != nil {
			step.Failf("The bank rejected some accounts, and the whole activity failed.\n\nA retry would get the same " +
				"answer, so one frozen account would keep everyone after it from being paid. Record it as failed, and go on.")
		}
		step.CheckLedger(b, period, result)

		b = step.NewBank(sim.Config{Accounts: 5})
		b.Reject(2)
		requireRecordingErrorShown(step, b, "was rejected")
	})
}
