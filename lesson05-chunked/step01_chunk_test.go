package chunked_test

// An activity's input and result are written to the history, and what it reads
// for itself is not. So a chunk is given a cursor, the ID after which to begin,
// and fetches its own accounts. This step plays the workflow's part by hand.

import (
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep01_AChunkReadsItsOwnPage(t *testing.T) {
	labtest.InMemory(t, "process one chunk", "activities.go", func(step *labtest.Step) {
		first := chunkInput{Period: period, Size: 10, Concurrency: 4}
		b := step.NewBank(sim.Config{Accounts: 25, Latency: time.Second})
		b.Reject(3, 17)
		totals := followCursor(step, first, func(input chunkInput) chunkResult {
			before := b.Settled()
			chunk := process(step, b, input)
			if took, want := b.Settled()-before, min(input.Size, b.Accounts-before); took != want {
				step.Failf("The chunk after %q took %d new accounts, not %d.\n\nA chunk is one page: the next Size "+
					"accounts after its cursor. That is what limits its time and its memory.", input.Cursor, took, want)
			}
			if chunk.Cursor < input.Cursor {
				step.Failf("The chunk after %q returned the cursor %q.\n\nA cursor never goes back. A chunk that "+
					"takes no account returns the one that it was given.", input.Cursor, chunk.Cursor)
			}
			return chunk
		})
		step.CheckLedger(b, period, totals)
		if b.Peak() != first.Concurrency {
			step.Failf("The chunk had %d accounts in flight at its peak, and its Concurrency is %d.\n\n"+
				"That number is what the bank can handle. Pass it to the pool.", b.Peak(), first.Concurrency)
		}

		// ListAccounts promises up to limit accounts, and many services send fewer.
		b = step.NewBank(sim.Config{Accounts: 25})
		capped := pagingBank{b, func(asked int) int { return min(asked, 7) }}
		totals = followCursor(step, first, func(input chunkInput) chunkResult { return process(step, capped, input) })
		if b.Settled() < b.Accounts {
			step.Failf("This bank sends at most 7 accounts a page, and a chunk was Done after %d of its %d.\n\nA short "+
				"page is not the end. The batch would report success with most customers unpaid.", b.Settled(), b.Accounts)
		}
		step.CheckLedger(b, period, totals)
	})
}

// An activity's input and result travel as JSON, so these stand in for yours.
type (
	chunkInput struct {
		Period, Cursor    string
		Size, Concurrency int
		AccountIDs        []string // from step 8 on
	}
	chunkResult struct {
		Result bank.Result
		Cursor string
		Done   bool
	}
)

// process runs one chunk.
func process(step *labtest.Step, b bank.Operations, input chunkInput) (chunk chunkResult) {
	world := sim.World{Bank: b}
	if !listsPagesApart() {
		step.Must(step.StartActivity(world, chunkActivity, input).Wait(&chunk))
		return chunk
	}
	step.Must(step.StartActivity(world, "ListPage", input).Wait(&input.AccountIDs))
	if len(input.AccountIDs) == 0 {
		return chunkResult{Cursor: input.Cursor, Done: true}
	}
	step.Must(step.StartActivity(world, chunkActivity, input).Wait(&chunk.Result))
	chunk.Cursor = input.AccountIDs[len(input.AccountIDs)-1]
	return chunk
}

// followCursor stands in for the workflow: it has run do one chunk after
// another until one is Done, and adds up their results.
func followCursor(step *labtest.Step, input chunkInput, run func(chunkInput) chunkResult) bank.Result {
	const endless = 100
	var totals bank.Result
	for range endless {
		chunk := run(input)
		totals.Merge(chunk.Result)
		if chunk.Done {
			return totals
		}
		if chunk.Cursor == input.Cursor || chunk.Cursor == "" {
			step.Failf("The chunk after %q returned the cursor %q, and is not Done.\n\nThe batch would never end. "+
				"A chunk must move the cursor on, or say that no account is left.", input.Cursor, chunk.Cursor)
		}
		input.Cursor = chunk.Cursor
	}
	step.Failf("After %d chunks of a small bank, none is Done.\n\nThe batch would never end.", endless)
	return totals
}
