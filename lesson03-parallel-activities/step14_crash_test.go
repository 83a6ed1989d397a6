package parallel_test

// The history is this pattern's checkpoint: each account's result is saved as it
// ends. This step kills a real worker process. The next one rebuilds the window
// by replay, so the workflow must ask for the same activities in the same order.

import (
	"slices"
	"testing"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func TestStep14_AKilledWorkerRepeatsOnlyTheAccountsInFlight(t *testing.T) {
	labtest.OnServer(t, "kill the worker", "predictions.go", func(step *labtest.Step, server *labtest.Server) {
		b := step.NewBank(sim.Config{Accounts: 12})
		world := sim.World{Bank: b}
		held := []int{1, 4, 6, 7}
		b.Hold(held...)
		b.Reject(2, 6)
		victim := server.SpawnWorker(world)
		run := server.Start(parallel.InterestAccrualBatchParallelActivities,
			parallel.BatchInput{Period: period, Accounts: b.All(), Concurrency: len(held), AccountsPerRun: 10})

		// The window reaches account 7 only when the history has the results of 0, 2, 3 and 5.
		server.Await("the window to fill with held accounts", func() bool { return slices.Equal(b.InFlight(), held) })
		victim.Kill()
		b.ReleaseAll()
		server.SpawnWorker(world)

		var result bank.Result
		step.Must(run.Wait(&result))
		step.CheckLedger(b, period, result)
		checkFailureOrder(step, result, 2, 6)
		step.CheckReplay(run.Histories()...)

		var again []int
		for n := range b.Accounts {
			if b.Entry(period, n).Starts > 1 {
				again = append(again, n)
			}
		}
		if len(again) > len(held) {
			step.Failf("Four accounts were in flight at the crash, and the next worker began %s again.\n\nThe history has "+
				"the result of every finished account. Leave the retries to each activity's RetryPolicy.", sim.Accounts(again))
		}
		step.CheckPrediction("AccountsBegunTwice", parallel.AccountsBegunTwice, len(again),
			"The replay read the finished accounts from the history. Only those in flight were tried again.")
		step.Logf("After the kill, %s began again. None was lost or credited twice, and every run replays.", sim.Accounts(again))
	})
}
