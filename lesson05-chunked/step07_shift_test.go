package chunked_test

// Accounts are opened and closed while the batch runs. A cursor by key does not
// mind that between chunks. But a retry reads its page again, and may get another
// page than the one that its checkpoint describes. This step tries the shifts that
// matter one by one, and then a few hundred at random.

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep07_AShiftedPageSkipsNoOne(t *testing.T) {
	labtest.InMemory(t, "skip no one when the page shifts", "activities.go, workflow.go", func(step *labtest.Step) {
		// Account 3 is closed at first, so the first page of 10 ends at account 10.
		shifts := []struct {
			unfinished  []int // by the first attempt; with none, there is no retry
			open, close []int
		}{
			{close: []int{1}},
			{open: []int{3}},
			{unfinished: []int{5}, open: []int{3}},     // the page ends earlier
			{unfinished: []int{10}, open: []int{3}},    // and leaves out an unfinished account
			{unfinished: []int{5}, close: []int{1}},    // it ends later
			{unfinished: []int{5}, close: []int{5}},    // the unfinished account is gone
			{unfinished: []int{5}, close: span(7, 29)}, // it is short
			{unfinished: []int{5}, close: span(0, 29)}, // it is empty
		}
		for _, shift := range shifts {
			b := step.NewBank(sim.Config{Accounts: 30})
			b.Close(3)
			b.Fail(1_000_000, shift.unfinished...)
			second := step.Runs(chunkActivity) + 2
			step.BeforeActivity(func(context.Context, labtest.ActivityRun) error {
				if step.Runs(chunkActivity) == second {
					b.Fail(0, shift.unfinished...)
					b.Open(shift.open...)
					b.Close(shift.close...)
				}
				return nil
			})

			chain := runBatch(step, b, chunked.BatchInput{Period: period, ChunkSize: 10}, nil)

			step.Must(chain.Err)
			checkEachCountedOnce(step, b, chain.Result, fmt.Sprintf("The first page ended at account 10, and its attempt "+
				"left %s unfinished. Before the next page was read, the bank opened %s and closed %s.",
				labtest.Accounts(shift.unfinished), labtest.Accounts(shift.open), labtest.Accounts(shift.close)))
			for _, n := range shift.unfinished {
				if entry := b.Entry(period, n); entry.Credits == 0 && !entry.Filed {
					step.Failf("Account %d was unfinished when an attempt failed, and was closed before the retry. The retry "+
						"forgot it.\n\nIt may have been paid, so somebody must look at it. Run the pool even on an empty page.", n)
				}
			}
		}

		step.BeforeActivity(nil)
		crashes := 0
		for seed := range uint64(40) {
			crashes += crashAtRandom(step, seed)
		}
		step.Logf("The totals matched the ledger after %d crashes, with accounts opened and closed at each.", crashes)
	})
}

// crashAtRandom runs a batch whose attempts die at any moment, also between heartbeats.
func crashAtRandom(step *labtest.Step, seed uint64) (crashes int) {
	const accounts = 50
	random := rand.New(rand.NewPCG(seed, 0))
	b := step.NewBank(sim.Config{Accounts: accounts, Seed: seed, Latency: 150 * time.Millisecond, Spread: true, FailRate: 0.1})
	shuffle := func(cursor string) {
		for range 10 {
			n := random.IntN(accounts)
			entry := b.Entry(period, n)
			// One that is settled and closed with no heartbeat in between is beyond
			// any cursor's power to count: the bank no longer says that it was paid.
			countable := entry.Credits == 0 && !entry.Filed || sim.ID(n) <= cursor
			if random.IntN(3) == 0 && countable {
				b.Close(n)
			} else {
				b.Open(n)
			}
		}
	}
	b.Close(random.Perm(accounts)[:accounts/3]...)

	first := chunked.ChunkInput{Period: period, Size: 8, Concurrency: 4}
	totals := followCursor(step, first, func(input chunked.ChunkInput) (chunk chunked.ChunkResult) {
		attempt := step.StartActivity(sim.World{Bank: b}, chunkActivity, input)
		for range 3 {
			if step.Advance(time.Duration(random.IntN(400)) * time.Millisecond); attempt.Ended() {
				break
			}
			attempt.Crash()
			crashes++
			shuffle(input.Cursor)
			attempt = attempt.Retry()
		}
		step.Must(attempt.Wait(&chunk))
		return chunk
	})
	checkEachCountedOnce(step, b, totals,
		fmt.Sprintf("Attempts crashed at random (seed %d), and accounts were opened and closed before each retry.", seed))
	return crashes
}

func checkEachCountedOnce(step *labtest.Step, b *sim.Bank, totals bank.Result, story string) {
	switch lost := b.Audit(period).Lost; {
	case len(lost) > 0:
		step.Failf("%s\n\nThe batch skipped %s, open all along. Begin a page after an ID, never at a position, and "+
			"finish the checkpoint's Unfinished accounts whether or not the new page has them.", story, labtest.Accounts(lost))
	case totals.Total() > b.Settled():
		step.Failf("%s\n\nThe result counts %d accounts and the ledger %d: some were counted twice. The next cursor must be "+
			"the highest ID taken: the later of StartedThrough and the last ID that the bank sent, read before you add to the page.",
			story, totals.Total(), b.Settled())
	case totals.Total() < b.Settled():
		step.Failf("%s\n\nThe result counts %d accounts and the ledger %d: some were left out. What an earlier attempt "+
			"did still counts, even in a chunk whose page is now empty and which is Done.", story, totals.Total(), b.Settled())
	}
	step.CheckLedger(b, period, totals)
}
