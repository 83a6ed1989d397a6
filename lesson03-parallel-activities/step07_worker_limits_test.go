package parallel_test

// A workflow only puts tasks on a queue. How many run is up to the workers, which
// take a task when they have a slot free. That limit holds for all batches
// together, and a task that waits on the server uses up none of its 5 minutes.

import (
	"cmp"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/history"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

// What the SDK uses when an option is 0.
const defaultSlots, defaultRate = 1000, 100_000

func TestStep07_TheWorkerCapsConcurrencyAndRate(t *testing.T) {
	labtest.OnServer(t, "protect the bank", "worker.go", func(step *labtest.Step, server *labtest.Server) {
		options := parallel.WorkerOptions()
		slots := options.MaxConcurrentActivityExecutionSize
		if slots < 50 || slots > 100 {
			step.Failf("The worker has %d slots for activities, and should have 100.\n\nThat is what the bank allows. A limit in "+
				"the workflow is not enough: two batches would double it. With far fewer slots, every batch is slow.", cmp.Or(slots, defaultSlots))
		}
		// A limit on the whole task queue holds each of its workers too.
		allowed := func(perSecond float64) bool { return perSecond >= 100 && perSecond <= 500 }
		if !allowed(options.WorkerActivitiesPerSecond) && !allowed(options.TaskQueueActivitiesPerSecond) {
			step.Failf("The worker may start %.0f activities a second, and the bank allows 500.\n\nSlots alone set no rate: the "+
				"faster the bank answers or fails, the faster they call it. Far below 500, the slots are idle.",
				cmp.Or(options.WorkerActivitiesPerSecond, options.TaskQueueActivitiesPerSecond, defaultRate))
		}
		if !options.DisableEagerActivities && options.TaskQueueActivitiesPerSecond == 0 {
			step.Failf("The worker has a rate limit, and still takes eager activities.\n\nUp to 3 from each workflow " +
				"task come straight back to it, and skip the limit. A sliding window asks for a few at a time, so " +
				"that can be most of them. Find the option that turns them off.")
		}

		// The workflow asks for more than the worker will take.
		b := step.NewBank(sim.Config{Accounts: slots + 5})
		b.HoldAll()
		server.StartWorker(sim.World{Bank: b})
		began := time.Now()
		run := server.Start(parallel.InterestAccrualBatchParallelActivities, batchOf(b))
		awaitInFlight(server, b, slots)
		filled, pending := time.Since(began), len(run.PendingActivities())

		b.ReleaseAll()
		var result bank.Result
		step.Must(run.Wait(&result))
		step.CheckLedger(b, period, result)
		if b.Peak() > slots {
			step.Failf("The bank had %d accounts in flight, from a worker with %d slots.\n\nAn activity must do its "+
				"work before it returns, or its slot counts nothing.", b.Peak(), slots)
		}
		step.Logf("With %d activities pending, at most %d were in flight. The slots filled in %v. The run took %d events.",
			pending, b.Peak(), filled.Round(time.Millisecond), history.Count(run.Histories()...).Events)
	})
}
