package chunked_test

// The pool handles each account. The batch itself must handle the list: a page
// can be slow, can never come, or can be wrong. The step ends with a property test,
// over seeded mixtures of every incident that the batch must survive.

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep11_SlowPagesPassAndWrongPagesFail(t *testing.T) {
	labtest.InMemory(t, "survive a slow page, and refuse a wrong one", "page.go, workflow.go", func(step *labtest.Step) {
		input := chunked.BatchInput{ChunkSize: 10, ChunksPerRun: 2, Concurrency: 5}
		newBank := func() *sim.Bank { return step.NewBank(sim.Config{Accounts: 30, Latency: time.Second}) }

		const slow = "An activity that sends no heartbeat while it waits is treated as dead."
		meet(step, newBank(), input, bank.Limits{}, sim.SlowPage).MustFinish(slow)
		meet(step, newBank(), input, bank.Limits{}, sim.SlowPage.For(2*time.Minute)).
			MustFinish("A slow page may need more time than the CallTimeout.")

		b := newBank()
		b.HangPage()
		const hung = "After the CallTimeout, ask again."
		meet(step, b, input, bank.Limits{}, sim.Own("One call of ListAccounts never answers.")).
			MustFinish(hung).MustNotTakeOver(90*time.Second, hung)

		step.CheckCancelledAtOnce(sim.World{Bank: newBank()}, "ListPage", struct{ Size int }{10})
		step.CheckCancelledAtOnce(sim.World{Bank: newBank()}, "ProcessChunk", struct {
			Period     string
			AccountIDs []string
		}{period, []string{sim.ID(0)}})

		const deadline = "The Deadline is for a page too."
		meet(step, newBank(), input, bank.Limits{Deadline: 10 * time.Minute}, sim.OutageOf(time.Hour, "ListAccounts"),
			sim.Own("The input's Deadline is 10 minutes.")).MustFail("0 credited", deadline).MustNotTakeOver(13*time.Minute, deadline)

		const wrong = "A list that repeats accounts gives wrong totals, or never ends. Check each page, and fail with words that say so."
		for _, fault := range []sim.PageFault{sim.RepeatsCursor, sim.StartsOver, sim.LosesOrder, sim.IgnoresLimit} {
			b = newBank()
			b.BreakPages(fault)
			meet(step, b, input, bank.Limits{}, sim.Own(fmt.Sprintf("ListAccounts %s.", fault))).
				MustFail("page", wrong).MustNotTakeOver(5*time.Minute, wrong)
		}

		b = newBank()
		b.Stick(span(0, 9)...)
		meet(step, b, input, bank.Limits{}, sim.Own("Every account of the first chunk is always unavailable.")).
			MustFinish("The pool finds that out by itself, if a retry gives it the checkpoint.")

		b = newBank()
		b.StillDue = true
		b.StickCredit(span(10, 19)...)
		meet(step, b, input, bank.Limits{}, sim.Own("Credit is always unavailable for every account of the second chunk. The bank lists only unpaid accounts.")).
			MustFinish("The pool treats that as an outage, unless it has Witnesses from an earlier chunk.")

		drill(step).CheckEveryCall()
		drill(step).CheckLastingTrouble()
		drill(step).CheckOutagesOf("ListAccounts", "Credit")

		labtest.Seeds(10, func(random *rand.Rand) {
			b := step.NewBank(sim.Config{
				Accounts: 6 + random.IntN(80), Seed: random.Uint64(), Latency: time.Second, Spread: true, FailRate: 0.1,
			})
			input := chunked.BatchInput{ChunkSize: 8 + random.IntN(30), ChunksPerRun: 1 + random.IntN(3), Concurrency: 1 + random.IntN(30)}
			meet(step, b, input, bank.Limits{}, sim.Reach{Paged: true, Parallel: true}.Mixture(random)...).
				MustFinish("These incidents were chosen at random. Each one by itself must still be handled when they come together.")
		})
	})
}
