package children_test

// Neither the parent nor a child lives in a worker. Kill the worker, and the next
// one rebuilds both from their histories and repeats only the activity that was
// running. This step kills a real process twice, the first time at the worst moment.

import (
	"sync/atomic"
	"testing"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep16_AKilledWorkerLosesNothing(t *testing.T) {
	labtest.OnServer(t, "kill the worker", "crash.go, workflow.go, account.go", func(step *labtest.Step, server *labtest.Server) {
		b := step.NewBank(sim.Config{Accounts: 4})
		b.Reject(0)
		world := sim.World{Bank: b}
		var victim atomic.Pointer[labtest.Process]
		var kills atomic.Int32
		victim.Store(server.SpawnWorker(world))

		// Each dies when the activity has done its work, before the server hears of it:
		// with account 2 paid, and in the next run with account 3 half worked out.
		step.AfterActivity(func(run labtest.ActivityRun) {
			paid := run.Name == "CreditInterest" && b.Entry(period, 2).Credits > 0
			if (kills.Load() == 0 && paid) || (kills.Load() == 1 && run.Name == "BonusRate") {
				victim.Load().Kill()
				kills.Add(1)
			}
		})
		input := batchOf(b)
		input.ItemsPerExecutionLimit = 3
		run := server.Start(children.InterestAccrualBatch, input)
		for killed := range int32(2) {
			server.Await("the moment to kill the worker", func() bool { return kills.Load() > killed })
			victim.Store(server.SpawnWorker(world))
		}

		var result bank.Result
		step.Must(run.Wait(&result))
		if wrong := b.Audit(period).WrongAmount; len(wrong) > 0 || result.Total() != b.Accounts {
			step.Failf("After two crashes the result counts %d of %d accounts, and %d got a wrong amount.\n\nThe next worker "+
				"has only the histories. Keep state in workflow variables that a replay fills in again, never in a "+
				"worker's memory.", result.Total(), b.Accounts, len(wrong))
		}
		step.CheckLedger(b, period, result)
		histories := run.Histories()
		step.CheckReplay(histories...)

		entry := b.Entry(period, 2)
		step.CheckPrediction("ProfileLoadsAfterKill", children.ProfileLoadsAfterKill, int(entry.Starts),
			"The child's history had that result, so the next worker read it from there.")
		step.CheckPrediction("CreditCallsAfterKill", children.CreditCallsAfterKill, int(entry.Credits+entry.Repeats),
			"The server never heard of the first call, so it ran the activity again. Only the idempotency key stopped a second payment.")

		step.Logf("2 kills: CreditInterest ran %d times for %d accounts, and paid each once. All %d histories replay.",
			step.Runs("CreditInterest"), result.Credited, len(histories))
	})
}
