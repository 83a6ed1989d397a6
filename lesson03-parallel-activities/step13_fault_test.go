package parallel_test

// One account that never works must not stop the others. A bug that affects every
// account must stop the batch, and soon. One failed call looks the same in both
// cases: the difference is whether other accounts work. The step ends with a
// property test, over seeded mixtures of every incident that the batch must survive.

import (
	"math/rand/v2"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep13_OneAccountNeverStopsTheOthers(t *testing.T) {
	labtest.InMemory(t, "find out if the account or the bank is at fault", "activities.go, workflow.go", func(step *labtest.Step) {
		drill(step).CheckLastingTrouble()
		drill(step).CheckOutagesOf("InterestDue", "Credit")
		meet(step, step.NewBank(sim.Config{Accounts: 10}), 1, bank.Limits{}, sim.StuckCredits, sim.Own("The Concurrency is 1.")).
			MustFinish("Nobody is paid yet, so the Teller has no credit to repeat. Give it Spares.")

		drill(step).CheckAnySize(6)
		drill(step).CheckCancelling(3)
		drill(step).CheckRecovery(6)
		drill(step).CheckFailingTogether(4)
		drill(step).CheckOutageAtAnyCall("Credit", 3)
		labtest.Seeds(8, func(random *rand.Rand) {
			b := step.NewBank(sim.Config{
				Accounts: 6 + random.IntN(40), Seed: random.Uint64(), Latency: time.Second, Spread: true, FailRate: 0.1,
			})
			meet(step, b, 1+random.IntN(30), bank.Limits{}, sim.Reach{Parallel: true}.Mixture(random)...).
				MustFinish("These incidents were chosen at random. Each one by itself must still be handled when they come together.")
		})
	})
}
