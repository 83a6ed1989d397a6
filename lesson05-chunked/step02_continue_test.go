package chunked_test

// Continue-as-new ends a run and starts another, with the same workflow ID, an
// empty history and no memory but its input. testsuite stops there and returns a
// ContinueAsNewError, so the kit starts the next run with the input inside it.

import (
	"encoding/json"
	"testing"
	"time"

	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep02_ContinuesAsNewWithCursorAndTotals(t *testing.T) {
	labtest.InMemory(t, "continue as new", "workflow.go", func(step *labtest.Step) {
		// Chunks hold 500 unless the input says otherwise, and mistakes are common at the edges.
		for _, accounts := range []int{0, 1, 499, 500, 501, 1000} {
			b := step.NewBank(sim.Config{Accounts: accounts, FailRate: 0.03, Latency: time.Millisecond})
			input := chunked.BatchInput{Period: period, ChunksPerRun: 1, Concurrency: 7}

			chain := runBatch(step, b, input, func(run int, _ *testsuite.TestWorkflowEnvironment) {
				if accounts > 0 && b.Entry(period, 0).Starts > 1 {
					step.Failf("Run %d of a batch of %d began again at the first account.\n\nA new run knows only its "+
						"input. Without the cursor in it, the batch does the same chunk for ever.", run, accounts)
				}
			})

			step.Must(chain.Err)
			if b.Settled() == accounts && chain.Result.Total() < accounts {
				step.Failf("The bank dealt with every account of a batch of %d, and the result counts %d.\n\nOnly the last run's result is "+
					"the workflow's. Each run must add its chunk to the totals and pass them on.", accounts, chain.Result.Total())
			}
			step.CheckLedger(b, period, chain.Result)
			if accounts > 500 && len(chain.Inputs) == 1 {
				step.Failf("With ChunksPerRun at 1, the batch took %d accounts in a single run.\n\nOne history would "+
					"grow with the bank, until the server ended the workflow at 51,200 events.", accounts)
			}
			if b.Peak() > input.Concurrency {
				step.Failf("%d accounts were in flight together, and the batch's Concurrency is %d.\n\n"+
					"Every chunk needs the batch's settings, and so does every run.", b.Peak(), input.Concurrency)
			}
		}

		short := step.NewBank(sim.Config{Accounts: 25})
		capped := pagingBank{short, func(asked int) int { return min(asked, 7) }}
		if chain := runBatch(step, capped, chunked.BatchInput{Period: period}, nil); chain.Err == nil && short.Settled() < short.Accounts {
			step.Failf("This bank sends at most 7 accounts a page, and the batch ended after %d of its %d.\n\nA short page "+
				"is not the end. Only an empty one is.", short.Settled(), short.Accounts)
		}

		// After a deployment, new code gets the JSON that an old run wrote.
		rest := step.NewBank(sim.Config{Accounts: 5})
		old := labtest.With(step, chunked.BatchInput{}, json.RawMessage(`{"Period": "2027-01", "Cursor": "acct-0000002", "Totals": {"Credited": 3}}`))
		if result := runBatch(step, rest, old, nil).Result; result.Credited != 5 || rest.Settled() != 2 {
			step.Failf("A run was given a Cursor after 3 accounts of 5, and their Totals. It paid %d accounts, and reported %d.\n\n"+
				"Begin with what the input says, and keep the JSON names of its fields.", rest.Settled(), result.Credited)
		}

		idle := step.NewBank(sim.Config{Accounts: 30})
		idle.Reject(span(10, 19)...)
		chain := runBatch(step, idle, chunked.BatchInput{Period: period, ChunkSize: 5, ChunksPerRun: 1}, nil)
		if step.Must(chain.Err); idle.Settled() < idle.Accounts {
			step.Failf("Every account of one chunk was rejected, and the batch ended there, after %d of %d.\n\nA chunk that "+
				"pays nothing is not the end. Only an empty page is.", idle.Settled(), idle.Accounts)
		}
		step.CheckLedger(idle, period, chain.Result)

		for _, command := range step.Commands(chunkActivity) {
			switch options := command.Activity; {
			case options == nil:
				step.Failf("The chunk ran as a local activity.\n\nIt is slow and it moves money: it needs heartbeats.")
			case options.StartToCloseTimeout < 10*time.Minute || options.HeartbeatTimeout != 30*time.Second:
				step.Failf("A chunk has a StartToCloseTimeout of %v and a HeartbeatTimeout of %v. It needs at least 10m, and 30s.\n\n"+
					"The first gives a slow chunk time. The second notices a dead worker long before that.",
					options.StartToCloseTimeout, options.HeartbeatTimeout)
			}
		}

		for _, bad := range []chunked.BatchInput{{}, {Period: period, ChunkSize: -1}} {
			b := step.NewBank(sim.Config{Accounts: 1})
			if chain := runBatch(step, b, bad, nil); chain.Err == nil || b.Calls() > 0 {
				step.Failf("A batch with the Period %q and the ChunkSize %d was not refused.\n\nKeep the call to "+
					"withDefaults, and return its error before any money moves.", bad.Period, bad.ChunkSize)
			}
		}
	})
}
