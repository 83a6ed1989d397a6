package children_test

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

func TestStep14_OneAccountNeverStopsTheOthers(t *testing.T) {
	labtest.InMemory(t, "tell a bad account from a bad bank", "workflow.go, trouble.go, errors.go", func(step *labtest.Step) {
		run := func(incident sim.Incident) labtest.Outcome {
			return meet(step, step.NewBank(sim.Config{Accounts: 6, Latency: time.Second}), bank.Limits{}, incident)
		}

		const stuck = "If the same call works for another account, the trouble is this account's. Record it as failed, and go on."
		for _, incident := range []sim.Incident{sim.StuckAccount, sim.StuckAtBothEnds, sim.StuckCredits, sim.OnePanics} {
			run(incident).MustFinish(stuck).MustNotTakeOver(15*time.Minute, stuck)
		}

		const bug = "If no other account works either, no retry will help. Fail the batch, with the panic in its error."
		run(sim.Bug).MustFail("cannot parse", bug).MustNotTakeOver(10*time.Minute, bug)
		meet(step, step.NewBank(sim.Config{Accounts: 16, Latency: time.Second}), bank.Limits{}, sim.NewCreditsPanic).
			MustFail("cannot parse", "Each of those accounts looks stuck by itself. Result.Check looks at them all together.")

		run(sim.BadBank).MustFinish("Nothing that the bank says may overflow a payload. Shorten its errors.")
		run(sim.LongPanic).MustFinish("The text of a panic can be of any size too.")

		labtest.Seeds(6, func(random *rand.Rand) {
			b := step.NewBank(sim.Config{
				Accounts: 6 + random.IntN(6), Seed: random.Uint64(), Latency: time.Second, Spread: true, FailRate: 0.1,
			})
			meet(step, b, bank.Limits{}, sim.Reach{}.Mixture(random)...).
				MustFinish("These incidents were drawn at random. Each one by itself must still be handled when they come together.")
		})
	})
}
