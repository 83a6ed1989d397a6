package chunked_test

// Continue-as-new keeps each history short, but the server stores them all. So a
// budget has two limits: for one run, which a worker must replay, and for the whole
// chain, which is what you pay for. Both are read from a real server here.

import (
	"testing"

	enumspb "go.temporal.io/api/enums/v1"

	"temporallab/lab/history"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep05_TenThousandAccountsStayWithinBudget(t *testing.T) {
	labtest.OnServer(t, "count the events and the bytes", "predictions.go, workflow.go", func(step *labtest.Step, server *labtest.Server) {
		b := step.NewBank(sim.Config{Accounts: 10_000, FailRate: 0.001})
		step.HideHistory()
		server.StartWorker(sim.World{Bank: b})

		run := server.Start(chunked.InterestAccrualBatchChunked, chunked.BatchInput{Period: period, ChunksPerRun: 8})

		step.CheckLedger(b, period, resultOf(step, run))
		runs := run.Histories()
		eventsAChunk, bytesAnAccount := 6, 0
		if listsPagesApart() { // step 8 pays for right totals with a second activity, and with the IDs
			eventsAChunk, bytesAnAccount = 12, 50
		}
		checkBudget := func(what string, counts history.Counts, chunks int) {
			if budget := chunks * (3000 + chunked.DefaultChunkSize*bytesAnAccount); counts.Bytes > budget {
				step.Failf("%s holds %d bytes, and its budget is %d.\n\nEvery activity's input and result is stored. "+
					"Whole accounts must stay out of them: one page is 57 KB.", what, counts.Bytes, budget)
			}
			if budget := chunks * (eventsAChunk + 1); eventsOf(counts) > budget+5 {
				step.Failf("%s has %d events, and its budget is %d.\n\nA chunk should cost %d events, which is 6 for each "+
					"activity. A timer for each chunk adds 5 more.", what, eventsOf(counts), budget+5, eventsAChunk)
			}
		}
		for _, one := range runs {
			checkBudget("One run", history.Count(one), 8)
		}
		chain := history.Count(runs...)
		checkBudget("The chain", chain, 21)

		if timers := chain.ByType[enumspb.EVENT_TYPE_TIMER_FIRED]; timers > 0 {
			step.Failf("The batch waited for %d timers, while nothing was wrong.\n\nEach costs 5 events, an Action and its time. "+
				"Temporal needs no pause between chunks or between runs.", timers)
		}
		if len(runs) > 3 {
			step.Failf("The batch took %d runs, which is more than its ChunksPerRun needs.\n\nContinue as new only at that limit, or when the server suggests it.", len(runs))
		}
		step.CheckEvents("The chain", eventsOf(chain), 3*5+21*eventsAChunk)

		step.CheckPrediction("RunsInChain", chunked.RunsInChain, len(runs),
			"There are 20 full chunks, and one more finds the page empty. A run takes 8.")
		// The prediction is for the design of steps 1 to 4. The later steps do not make it wrong.
		const ofOneActivityForAChunk = 3*5 + 21*6
		if !listsPagesApart() || chunked.EventsInChain < ofOneActivityForAChunk {
			step.CheckPrediction("EventsInChain", chunked.EventsInChain, min(eventsOf(chain), ofOneActivityForAChunk),
				"That is 5 for each run, and 6 for each activity, the one that finds the page empty included.")
		}
		step.Logf("%d accounts took %d activities in %d runs: %d events and %d bytes. Estimated Actions, without heartbeats: %d.",
			b.Accounts, chain.ByType[enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED], len(runs), chain.Events, chain.Bytes, chain.Actions)
	})
}

// eventsOf leaves out workflow tasks that had to be tried again, as on a busy machine.
func eventsOf(counts history.Counts) int {
	n := counts.ByType
	retried := n[enumspb.EVENT_TYPE_WORKFLOW_TASK_SCHEDULED] + n[enumspb.EVENT_TYPE_WORKFLOW_TASK_STARTED] -
		2*n[enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED]
	return counts.Events - retried - n[enumspb.EVENT_TYPE_WORKFLOW_TASK_TIMED_OUT] - n[enumspb.EVENT_TYPE_WORKFLOW_TASK_FAILED]
}
