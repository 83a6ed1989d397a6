package pool_test

// A deployment stops workers far more often than crashes do. The SDK closes a
// channel to warn each activity, and cancels its context only when the worker's
// WorkerStopTimeout ends. The activity has that time to stop cleanly.

import (
	"context"
	"testing"
	"time"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep12_AStoppingWorkerHandsOver(t *testing.T) {
	labtest.InMemory(t, "save progress when the worker stops", "pool.go, heartbeat.go, worker.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 1000, Latency: 900 * time.Millisecond})
		first := startBatch(step, b, 10)
		step.Advance(3 * time.Second)
		inFlight := b.InFlight()

		first.StopWorker()
		step.Advance(10 * time.Second)

		if !first.Ended() {
			step.Failf("The worker began to stop 10 seconds ago, and the pool is still starting accounts.\n\nIt will be " +
				"interrupted in the middle of them, and the retry may wait for the heartbeat timeout. Watch " +
				"activity.GetWorkerStopChannel(ctx).")
		}
		if first.Wait(nil) == nil {
			step.Failf("The worker stopped with most accounts not started, and the activity reported success.\n\n" +
				"Return an error, so that another worker takes over.")
		}
		for _, n := range inFlight {
			if b.Entry(period, n).Credits == 0 {
				step.Failf("Account %d was in flight when the worker began to stop, and was abandoned.\n\nA stop is not "+
					"a cancellation: there is time to let the accounts in flight finish, so that none is done twice.", n)
			}
		}
		step.CheckNoLeaks()

		finish(step, b, first.Retry())
		if again := b.Audit(period).Repeated; len(again) > 0 {
			step.Failf("After a clean stop, the retry did %s again.\n\nRecord the last heartbeat after the accounts "+
				"in flight have finished.", sim.Accounts(again))
		}

		keepLastProgress(step)
		finishRecording(step)
		step.CheckWorkerOptions()
	})
}

// keepLastProgress fails an attempt with no time for another tick of the clock.
func keepLastProgress(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 50})
	b.Hold(40)
	first := startBatch(step, b, 1)
	first.StopWorker()
	b.Release(40)
	_ = first.Wait(nil)
	finish(step, b, first.Retry())
	if again := b.Audit(period).Repeated; len(again) > 0 {
		step.Failf("An attempt ended just after it had finished 40 accounts, and the retry did %d of them again.\n\n"+
			"Record a last heartbeat before you return an error. Use the activity's own ctx for it: one recorded on "+
			"a context that you have cancelled can be lost.", len(again))
	}
}

// finishRecording stops the worker while a rejected account is being recorded.
func finishRecording(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 20, Latency: time.Second})
	b.Reject(0)
	b.Intercept(func(ctx context.Context, call sim.Call) error {
		if call.Method == "RecordFailure" {
			<-time.After(3 * time.Second)
		}
		return ctx.Err()
	})
	attempt := startBatch(step, b, 2)
	step.Advance(2 * time.Second)
	attempt.StopWorker()
	if _ = attempt.Wait(nil); !b.Entry(period, 0).Recorded {
		step.Failf("A rejected account was being recorded when the worker began to stop, and that call was cut off.\n\n" +
			"An account is in flight until its last call has ended. Use the activity's own ctx for all of its calls.")
	}
}
