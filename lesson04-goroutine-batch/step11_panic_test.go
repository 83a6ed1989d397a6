package pool_test

// The SDK turns an activity's panic into an error, but only on the goroutine that
// it called the activity on. A panic on any other ends the process: the worker,
// and here the test. And a call that fails or panics may have paid first, so the
// bank decides whether an account has failed.

import (
	"testing"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep11_APanicFailsOneAccountUnlessItIsPaid(t *testing.T) {
	labtest.InMemory(t, "survive a panic, and report what was paid", "account.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 50})
		b.Panic(7, 8, 30) // more than the pool has slots, so each must be given back

		var result bank.Result
		if err := startBatch(step, b, 2).Wait(&result); err != nil {
			step.Failf("The panic was recovered, but it failed the whole attempt.\n\nEvery retry would panic on the " +
				"same account. Record that account as failed, and go on.")
		}

		if lost := b.Audit(period).Lost; len(lost) > 0 {
			step.Failf("The panic was recovered and then forgotten: the ledger shows %s neither credited nor recorded as failed."+
				"\n\nTurn the panic into an error, and record it as you do a rejection.", sim.Accounts(lost))
		}
		step.CheckLedger(b, period, result)
		step.CheckNoLeaks()

		b = step.NewBank(sim.Config{Accounts: 5})
		b.Panic(2)
		requireRecordingErrorShown(step, b, "panicked")

		const advice = "A panic or a rejection says nothing about an earlier try. Before you record a failure, ask the bank."
		b = step.NewBank(sim.Config{Accounts: 12})
		b.FreezeAfterPaying(sim.ClientPanics, 4)
		meet(step, b, 2, bank.Limits{}, sim.Own("Account 4 is paid, and the bank's client panics on the reply.")).MustFinish(advice)

		b = step.NewBank(sim.Config{Accounts: 12})
		meet(step, b, 2, bank.Limits{}, sim.PaidThenFrozen).MustFinish(advice)

		b = step.NewBank(sim.Config{Accounts: 12})
		meet(step, b, 2, bank.Limits{}, sim.CannotSay).MustFinish("If the bank cannot say whether it paid, the outcome is Unknown.")
	})
}
