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
		checkBudget := func(what string, counts history.Counts, events, bytes int) {
			if counts.Bytes > bytes {
				step.Failf("%s holds %d bytes, and its budget is %d.\n\nEvery activity's input and result is stored. "+
					"Accounts must stay inside the chunk: one page of them is 57 KB.", what, counts.Bytes, bytes)
			}
			if eventsOf(counts) > events {
				step.Failf("%s has %d events, and its budget is %d.\n\nA chunk should cost one activity, which is 6 events. "+
					"A timer or a second activity for each chunk nearly doubles that.", what, eventsOf(counts), events)
			}
		}
		for _, one := range runs {
			checkBudget("One run", history.Count(one), 60, 25_000)
		}
		chain := history.Count(runs...)
		checkBudget("The chain", chain, 160, 60_000)

		chunks := chain.ByType[enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED]
		step.CheckPrediction("RunsInChain", chunked.RunsInChain, len(runs),
			"There are 20 full chunks, and one more finds the page empty. A run takes 8.")
		step.CheckPrediction("EventsInChain", chunked.EventsInChain, eventsOf(chain),
			"That is 5 for each run, and 6 for each chunk, an empty one included.")
		step.Logf("%d accounts took %d chunks in %d runs: %d events and %d bytes. Estimated Actions, heartbeats aside: %d.",
			b.Accounts, chunks, len(runs), chain.Events, chain.Bytes, chain.Actions)
	})
}

// eventsOf leaves out workflow tasks that had to be tried again, as on a busy machine.
func eventsOf(counts history.Counts) int {
	n := counts.ByType
	retried := n[enumspb.EVENT_TYPE_WORKFLOW_TASK_SCHEDULED] + n[enumspb.EVENT_TYPE_WORKFLOW_TASK_STARTED] -
		2*n[enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED]
	return counts.Events - retried - n[enumspb.EVENT_TYPE_WORKFLOW_TASK_TIMED_OUT] - n[enumspb.EVENT_TYPE_WORKFLOW_TASK_FAILED]
}
