package pool_test

// This is what the pattern is for. The history records one activity, whatever
// happens inside it, so the cost in events does not depend on the accounts.

import (
	"testing"

	"temporallab/lab/bank"
	"temporallab/lab/history"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

func TestStep05_TheHistoryDoesNotGrow(t *testing.T) {
	labtest.OnServer(t, "count the events", "predictions.go", func(step *labtest.Step, server *labtest.Server) {
		b := step.NewBank(sim.Config{Accounts: 1000})
		server.StartWorker(sim.World{Bank: b})

		measure := func(input pool.BatchInput) (history.Counts, bank.Result) {
			var result bank.Result
			run := server.Start(pool.InterestAccrualBatchGoroutines, input)
			step.Must(run.Wait(&result))
			histories := run.Histories()
			step.CheckReplay(histories...)
			return history.Count(histories...), result
		}
		small, _ := measure(pool.BatchInput{Period: "2026-12", Accounts: b.All()[:10]})
		large, result := measure(inputFor(b, 0))
		step.CheckLedger(b, period, result)

		if large.Events != small.Events {
			step.Failf("10 accounts took %d events, and 1,000 took %d.\n\nSomething in the workflow depends on the "+
				"number of accounts. Leave all of that to the activity.", small.Events, large.Events)
		}
		step.CheckEvents("The batch's history", large.Events, 5+6)
		const why = "That is 5 for the workflow and 6 for its one activity. Accounts, goroutines and heartbeats add none."
		step.CheckPrediction("EventsFor10Accounts", pool.EventsFor10Accounts, small.Events, why)
		step.CheckPrediction("EventsFor1000Accounts", pool.EventsFor1000Accounts, large.Events, why)
		step.Logf("%d events for 10 accounts, and %d for 1,000. The bytes do grow, from %d to %d: the list is in "+
			"the history twice, as the workflow's input and the activity's.", small.Events, large.Events, small.Bytes, large.Bytes)
	})
}
