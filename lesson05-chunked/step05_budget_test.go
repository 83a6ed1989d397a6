package chunked_test

// Continue-as-new keeps each history short, but the server stores them all. So a
// budget has two lines: for one run, which a worker must replay, and for the whole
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

		step.CheckPrediction("RunsInChain", chunked.RunsInChain, len(runs),
			"There are 20 full chunks, and one more finds the page empty. A run takes 8.")
		// A prediction that was right before step 8, or before step 14, stays right.
		withoutListPage := 5*len(runs) + 6*len(step.Commands("ListPage"))
		withoutOverlap := withoutListPage + 6*len(step.Commands(chunkActivity))
		if !listsPagesApart() || (chunked.EventsInChain != withoutListPage && chunked.EventsInChain != withoutOverlap) {
			step.CheckPrediction("EventsInChain", chunked.EventsInChain, eventsOf(chain),
				"That is 5 for each run, and 6 for each activity, the one that finds the page empty included.")
		}
		step.Logf("%d accounts took %d activities in %d runs: %d events and %d bytes. Estimated Actions, heartbeats aside: %d.",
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
