package pool_test

// The SDK turns an activity's panic into an error, but only on the goroutine that
// it called the activity on. A panic on any other ends the process: the worker,
// and here the test. The retry then meets the same account on the next worker.

import (
	"testing"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep09_APanicFailsOneAccount(t *testing.T) {
	labtest.InMemory(t, "survive a panic", "account.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 50})
		b.Panic(7, 8, 30) // more than the pool has slots, so each must be given back

		var result bank.Result
		if err := startBatch(step, b, 2).Wait(&result); err != nil {
			step.Failf("The panic was recovered, but it failed the whole attempt.\n\nEvery retry would panic on the " +
				"same account. File that account as a failure, and go on.")
		}

		if lost := b.Audit(period).Lost; len(lost) > 0 {
			step.Failf("The panic was recovered and then forgotten: the ledger shows %s neither credited nor filed."+
				"\n\nTurn the panic into an error, and file it as you do a rejection.", labtest.Accounts(lost))
		}
		step.CheckLedger(b, period, result)
		step.CheckNoLeaks()

		b = step.NewBank(sim.Config{Accounts: 5})
		b.Panic(2)
		requireFilingErrorReturned(step, b, "panicked")
	})
}
