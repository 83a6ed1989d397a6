package pool_test

// A retry gets the details of the last heartbeat, and nothing else. The usual
// checkpoint is the number of accounts done, and the retry skips that many. But
// goroutines finish out of order, so it skips some that were still running.

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

func TestStep07_ResumeSkipsNoAccount(t *testing.T) {
	labtest.InMemory(t, "resume from the heartbeat", "checkpoint.go, pool.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 40})
		b.Reject(3, 15)
		b.Hold(10)
		b.Hold(between(21, 40)...)
		first := startBatch(step, b, 4)
		step.Advance(2 * time.Second)
		first.Crash()

		b.ReleaseAll()
		heartbeats := first.Heartbeats()
		lastDetails := json.RawMessage(heartbeats[len(heartbeats)-1].Details)

		// This is all that the server does for a retry: it hands over the last details.
		retry := step.NewActivityEnv()
		retry.RegisterActivity(&pool.Activities{Bank: b})
		retry.SetHeartbeatDetails(lastDetails)
		value, err := retry.ExecuteActivity(activityName, inputFor(b, 4))
		step.Must(err)
		var result bank.Result
		step.Must(value.Get(&result))

		if lost := b.Audit(period).Lost; len(lost) > 0 {
			step.Failf("The first attempt stopped with account 10 still running, and accounts 0 to 9 and 11 to 20 done. "+
				"The retry reported success, but %s never got any interest.\n\nGoroutines finish out of order: "+
				"neither how many are done, nor the highest that is done, says which.", sim.Accounts(lost))
		}
		again := slices.DeleteFunc(between(0, 10), func(n int) bool { return b.Entry(period, n).Starts == 1 })
		if len(again) > 0 {
			step.Failf("The first attempt had finished accounts 0 to 9 and then sent a heartbeat, but the retry did %s again."+
				"\n\nA crash near the end then costs the whole batch's time again. Read the checkpoint, and skip what it covers.",
				sim.Accounts(again))
		}
		step.CheckLedger(b, period, result) // the totals and the failures must have come along too
	})
}
