package pool_test

// An activity's context is cancelled when a heartbeat's reply says that its
// workflow was cancelled, or that the server has given up on the attempt. Somebody
// believes that the work has stopped, so it must: promptly, completely, and
// without claiming success.

import (
	"testing"
	"time"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

func TestStep10_CancellingStopsEverything(t *testing.T) {
	labtest.InMemory(t, "stop when cancelled", "pool.go, workflow.go", func(step *labtest.Step) {
		cancelMidway(step, 1000) // with most accounts still to start
		cancelMidway(step, 5)    // with all of them started, and the loop over

		b := step.NewBank(sim.Config{Accounts: 1})
		step.CheckCancelledAtOnce(sim.World{Bank: b}, activityName, inputFor(b, 2))

		step.NewWorkflowEnv(sim.World{Bank: b}).ExecuteWorkflow(pool.InterestAccrualBatchGoroutines, inputFor(b, 0))
		if !step.Commands()[0].Activity.WaitForCancellation {
			step.Failf("The pool stops well, but the activity's options lack WaitForCancellation.\n\nThe workflow " +
				"would close as cancelled at once, while the pool went on paying until its next heartbeat was sent.")
		}
	})
}

func cancelMidway(step *labtest.Step, accounts int) {
	const concurrency = 10
	b := step.NewBank(sim.Config{Accounts: accounts})
	b.HoldAll()
	// The call for account 2 is slow to notice the cancellation.
	noticed := make(chan struct{})
	b.Observe(func(call sim.Call) {
		if call.Account == 2 {
			<-noticed
		}
	})
	attempt := startBatch(step, b, concurrency)
	callsBefore := b.Calls()

	attempt.Cancel()

	if attempt.Ended() {
		step.Failf("The activity returned while its call for account 2 was still under way.\n\nThat goroutine can " +
			"move money after the workflow has closed, or during the next attempt. Wait for the pool before you return.")
	}
	close(noticed)
	step.Advance(time.Second)
	if !attempt.Ended() {
		step.Failf("A second after it was cancelled, the activity has not returned.\n\nPass ctx to every call, " +
			"and wherever you wait, wait for ctx.Done() too.")
	}
	if calls := b.Calls() - callsBefore; calls > 5*concurrency {
		step.Failf("After it was cancelled, the pool made %d more calls to the bank: it went through the whole list."+
			"\n\nA plain send on the channel of slots waits for a slot and nothing else. Select on ctx.Done() too.", calls)
	}
	if attempt.Wait(nil) == nil {
		step.Failf("The activity was cancelled with all %d accounts unfinished, and reported success.\n\nCheck for "+
			"an error after the wait as well: a cancellation can come when the loop is already over.", accounts)
	}
	step.CheckNoLeaks()
}
