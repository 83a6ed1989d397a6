package chunked_test

// You have now run one job in four ways. Which to use is a few questions, asked
// in order: first what an item needs, then what matters most, and then how big the
// batch is. Where they leave a choice, every reasonable answer passes.

import (
	"slices"
	"testing"
	"time"

	"temporallab/lab/labtest"
	chunked "temporallab/lesson05-chunked"
)

type patterns = []chunked.Pattern

var scenarios = []struct {
	job   string
	batch chunked.Batch
	right patterns
	why   string
}{
	{
		"200 loans, each of which waits for an officer's approval",
		chunked.Batch{Items: 200, PerItem: time.Second, Concurrency: 10, Interactive: true, Priority: chunked.Visibility},
		patterns{chunked.ChildPerItem}, "Only a workflow can take a signal, answer a query or wait for days.",
	},
	{
		"50,000 renewals on a tight budget, each of which waits for the customer's reply",
		chunked.Batch{Items: 50_000, PerItem: time.Second, Concurrency: 100, Interactive: true, Priority: chunked.Cost},
		patterns{chunked.ChildPerItem}, "What an item needs comes before cost and size: a cheaper pattern cannot do the job.",
	},
	{
		"interest on 5,000 accounts, 100 at a time, as cheaply as possible",
		chunked.Batch{Items: 5000, PerItem: 900 * time.Millisecond, Concurrency: 100, Priority: chunked.Cost},
		patterns{chunked.OnePool}, "The list fits in a payload and the work in 45 seconds, so 11 events are enough.",
	},
	{
		"20,000 quick notices, as cheaply as possible",
		chunked.Batch{Items: 20_000, PerItem: 10 * time.Millisecond, Concurrency: 100, Priority: chunked.Cost},
		patterns{chunked.Chunks}, "They take seconds, but the list no longer fits in a payload.",
	},
	{
		"10,000 quick notices, as cheaply as possible",
		chunked.Batch{Items: 10_000, PerItem: 10 * time.Millisecond, Concurrency: 100, Priority: chunked.Cost},
		patterns{chunked.Chunks}, "Chunks begin at ChunksFrom items, which leaves a list room to grow.",
	},
	{
		"2,000 reports of a minute each, 10 at a time, as cheaply as possible",
		chunked.Batch{Items: 2000, PerItem: time.Minute, Concurrency: 10, Priority: chunked.Cost},
		patterns{chunked.Chunks}, "The list is short, but one activity would need 200 minutes, and would exceed its timeout.",
	},
	{
		"800 payouts, where the support team must be able to find and retry each one",
		chunked.Batch{Items: 800, PerItem: time.Second, Concurrency: 100, Priority: chunked.Visibility},
		patterns{chunked.ParallelActivities}, "One activity for each item shows them all, for a fraction of a child's events.",
	},
	{
		"15,000 payouts, where the support team must be able to find and retry each one",
		chunked.Batch{Items: 15_000, PerItem: time.Second, Concurrency: 100, Priority: chunked.Visibility},
		patterns{chunked.ParallelActivities}, "A chunk hides its items from Temporal. A large batch needs more runs, not a pool.",
	},
	{
		"1,000 exports, with no preference",
		chunked.Batch{Items: 1000, PerItem: time.Second, Concurrency: 100},
		patterns{chunked.OnePool, chunked.ParallelActivities}, "Either works, and nothing here needs a more expensive pattern.",
	},
	{
		"a million exports, with no preference",
		chunked.Batch{Items: 1_000_000, PerItem: time.Second, Concurrency: 100},
		patterns{chunked.Chunks, chunked.ParallelActivities}, "One activity can neither receive them nor finish them in time.",
	},
	{
		"50 invoices a day",
		chunked.Batch{Items: 50, PerItem: time.Second, Concurrency: 1},
		patterns{chunked.ChildPerItem, chunked.ParallelActivities, chunked.OnePool, chunked.Chunks}, "At this size any pattern works.",
	},
}

func TestStep16_ChoosesThePatternForTheJob(t *testing.T) {
	labtest.InMemory(t, "choose a pattern", "decision.go", func(step *labtest.Step) {
		for _, s := range scenarios {
			switch chosen := chunked.Choose(s.batch); {
			case chosen == "":
				step.Failf("Choose gives no answer for %s.\n\nEach lesson's README says when to use its pattern.", s.job)
			case !slices.Contains(s.right, chosen):
				step.Failf("For %s, you chose %s. Better is %s.\n\n%s", s.job, chosen, s.right[0], s.why)
			}
		}

		for _, w := range []struct {
			job   string
			work  chunked.Work
			local bool
		}{
			{"cleaning up a postal code", chunked.Work{Short: true, Idempotent: true}, true},
			{"rendering a long report", chunked.Work{Idempotent: true}, false},
			{"appending a line to a file", chunked.Work{Short: true}, false},
			{"fetching an exchange rate", chunked.Work{Short: true, Idempotent: true, NeedsNetwork: true}, false},
		} {
			if chunked.MayBeLocal(w.work) != w.local {
				step.Failf("MayBeLocal should say %v for %s:\n\n  %+v\n\nA local activity delays its workflow task, "+
					"and a crash runs it again. This course's rule is: short, idempotent and no network.", w.local, w.job, w.work)
			}
		}
	})
}
