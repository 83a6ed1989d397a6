package chunked_test

// The bank's list changes while the batch runs. A cursor by key handles that
// between chunks. But a retry that reads its page again may get another page than
// the one that its checkpoint describes. Only the history gives every attempt the
// same accounts.

import (
	"math/rand/v2"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep08_ARetryWorksOnTheSameAccounts(t *testing.T) {
	labtest.InMemory(t, "give every attempt the same accounts", "page.go, activities.go, workflow.go", func(step *labtest.Step) {
		input := chunked.BatchInput{ChunkSize: 40, Concurrency: 5}
		newBank := func() *sim.Bank { return step.NewBank(sim.Config{Accounts: 130, Latency: 100 * time.Millisecond}) }

		const samePage = "What a dead attempt paid after its last heartbeat is not on a new page, so nobody counts it. " +
			"List the page in an activity of its own, and give its IDs to ProcessChunk."
		meet(step, newBank(), input, bank.Limits{}, sim.StillDue).MustFinish(samePage)

		meet(step, newBank(), input, bank.Limits{}, sim.IntegerIDs).
			MustFinish(`In Go, "99" > "500". The next cursor is the last ID that the bank sent: never compare IDs to find it.`)

		// A property test: workers die, and accounts are opened and closed, at seeded moments.
		labtest.Seeds(15, func(random *rand.Rand) {
			const accounts = 50
			b := step.NewBank(sim.Config{Accounts: accounts, Seed: random.Uint64(), Latency: 300 * time.Millisecond, Spread: true, FailRate: 0.1})
			closed := random.Perm(accounts)[:accounts/3]
			b.Close(closed...)
			for _, n := range closed {
				other := random.IntN(accounts)
				b.When(random.IntN(accounts/2), func() {
					if b.Entry(period, n).Starts == 0 {
						b.Open(n)
					}
					b.Close(other)
				})
			}
			shifting := sim.Own("Accounts are opened and closed during the batch, and three workers die.")
			shifting.Kills = 3
			meet(step, b, chunked.BatchInput{ChunkSize: 8, Concurrency: 4}, bank.Limits{}, shifting).
				MustFinish("Begin a page after an ID, never at a position, and let every attempt at a chunk work on the same IDs.")
		})
	})
}
