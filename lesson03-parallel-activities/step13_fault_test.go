package parallel_test

// One account that never works must not stop the others. A bug that strikes every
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
	labtest.InMemory(t, "tell a bad account from a bad bank", "activities.go, workflow.go", func(step *labtest.Step) {
		run := func(incident sim.Incident) labtest.Outcome {
			return meet(step, step.NewBank(sim.Config{Accounts: 20, Latency: time.Second}), 3, bank.Limits{}, incident)
		}

		const stuck = "If the same call works for another account, the trouble is this account's. Record it as failed, and go on. " +
			"Before any account is paid, a Teller needs Spares to find that out about Credit."
		for _, incident := range []sim.Incident{sim.StuckAccount, sim.StuckAtBothEnds, sim.StuckCredits, sim.OnePanics} {
			run(incident).MustFinish(stuck).MustNotTakeOver(15*time.Minute, stuck)
		}

		const bug = "If no other account works either, no retry will help. Fail the batch, with the panic in its error."
		run(sim.Bug).MustFail("cannot parse", bug).MustNotTakeOver(10*time.Minute, bug)
		meet(step, step.NewBank(sim.Config{Accounts: 16, Latency: time.Second}), 2, bank.Limits{}, sim.NewCreditsPanic).
			MustFail("cannot parse", "Each of those accounts looks stuck by itself. Result.Check looks at them all together.")

		meet(step, step.NewBank(sim.Config{Accounts: 10}), 1, bank.Limits{}, sim.StuckCredits, sim.Own("The Concurrency is 1.")).
			MustFinish("Nobody is paid yet, so the Teller has no credit to repeat. Give it Spares.")

		run(sim.BadBank).MustFinish("Nothing that the bank says may overflow a payload. Shorten its errors.")
		run(sim.LongPanic).MustFinish("The text of a panic can be of any size too.")

		labtest.Seeds(8, func(random *rand.Rand) {
			b := step.NewBank(sim.Config{
				Accounts: 6 + random.IntN(40), Seed: random.Uint64(), Latency: time.Second, Spread: true, FailRate: 0.1,
			})
			meet(step, b, 1+random.IntN(30), bank.Limits{}, sim.Reach{Parallel: true}.Mixture(random)...).
				MustFinish("These incidents were drawn at random. Each one by itself must still be handled when they come together.")
		})
	})
}
