package pool_test

// Temporal's rate options count activities, and a pool is one activity. So a pool
// limits its own rate. A limiter is a bucket that fills with turns at a steady
// pace. Its burst is the size of the bucket: what may be used in one moment.

import (
	"testing"
	"time"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

func TestStep15_ThePoolKeepsToARate(t *testing.T) {
	labtest.InMemory(t, "limit the rate", "rate.go, workflow.go, pool.go, account.go", func(step *labtest.Step) {
		const perSecond = 20
		run := func(b *sim.Bank, story string) labtest.Outcome {
			input := func() pool.BatchInput {
				return labtest.With(step, pool.BatchInput{Period: period, Accounts: b.All(), Concurrency: 100}, struct{ Rate float64 }{perSecond})
			}
			return labtest.Meet(step, b, pool.InterestAccrualBatchGoroutines, input,
				sim.Own("The bank begins 20 accounts a second, and refuses more. The input's Rate is 20. "+story))
		}

		const keep = "Every account must wait for its turn, at one limiter that has a small burst."
		b := step.NewBank(sim.Config{Accounts: 400, Latency: 500 * time.Millisecond, MaxRate: perSecond})
		run(b, "").MustFinish(keep).MustNotBeRefusedOver(3, keep).
			MustNotTakeOver(22*time.Second, "At that rate 400 accounts take 20 seconds. Do not wait for longer than the rate needs.")

		b = step.NewBank(sim.Config{Accounts: 400, Latency: 4 * time.Second, MaxRate: perSecond})
		run(b, "An account takes 4 seconds.").MustFinish(keep).MustNotTakeOver(26*time.Second, "A slow bank needs many slots to use its rate.")

		const flaky = 200
		b = step.NewBank(sim.Config{Accounts: 400, Latency: 100 * time.Millisecond, MaxRate: perSecond})
		for n := range flaky {
			b.Fail(1, 2*n)
		}
		const retries = "The bank counts a retry like any other call, so a retry needs a turn too."
		run(b, "The first call fails for 200 accounts.").MustFinish(retries).MustNotBeRefusedOver(flaky+5, retries)

		checkSlowRate(step)
		checkTwoBatches(step)
	})
}

// checkTwoBatches runs batches with different rates on one worker.
func checkTwoBatches(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 40})
	env := step.NewActivityEnv()
	env.RegisterActivity(&pool.Activities{Bank: b})
	for _, perSecond := range []float64{40, 4} {
		began := time.Now()
		_, err := env.ExecuteActivity(activityName, labtest.With(step, inputFor(b, 10), struct{ Rate float64 }{perSecond}))
		step.Must(err)
		if used := float64(b.Accounts) / time.Since(began).Seconds(); used > 1.5*perSecond || used < perSecond/1.5 {
			step.Failf("One worker ran two batches. The batch with a Rate of %v took %.0f accounts a second.\n\n"+
				"A worker runs many batches, so keep nothing about one of them in Activities.", perSecond, used)
		}
	}
}

// checkSlowRate interrupts a pool in which most of the slots are waiting for their turn.
func checkSlowRate(step *labtest.Step) {
	for how, interrupt := range map[string]func(*labtest.Attempt){
		"its worker began to stop": (*labtest.Attempt).StopWorker, "it was cancelled": (*labtest.Attempt).Cancel,
	} {
		b := step.NewBank(sim.Config{Accounts: 30, Latency: 100 * time.Millisecond})
		attempt := step.StartActivity(sim.World{Bank: b}, activityName, labtest.With(step, inputFor(b, 100), struct{ Rate float64 }{0.1}))
		step.Advance(51 * time.Second)
		if paid := b.Settled(); paid < 4 || paid > 7 {
			step.Failf("At a Rate of 0.1, the pool paid %d accounts in 51 seconds.\n\nA rate can be below 1, and a burst must be at least 1.", paid)
		}
		interrupt(attempt)
		if step.Advance(5 * time.Second); !attempt.Ended() || attempt.Wait(nil) == nil {
			step.Failf("The pool was waiting for turns when %s. Five seconds later it has not returned an error.\n\n"+
				"An account that waits for its turn has not started, so it must not start now. Wait for a turn on a "+
				"context that also ends when the worker stops.", how)
		}
		finish(step, b, attempt.Retry())
	}

	const long = "A limiter's Wait fails at once if the turn lies after the attempt's end. Each quick retry then gets a new limiter, with a free turn. Let only one account wait at a time, or wait for a reservation with your own timer."
	slow := step.NewBank(sim.Config{Accounts: 40})
	labtest.Meet(step, slow, pool.InterestAccrualBatchGoroutines, func() pool.BatchInput {
		return labtest.With(step, inputFor(slow, 100), struct{ Rate float64 }{0.02})
	}, sim.Own("The input's Rate is 0.02, so 40 accounts need over 32 minutes.")).MustFinish(long).
		MustTakeAtLeast(31*time.Minute, long)

	b := step.NewBank(sim.Config{Accounts: 1})
	b.Observe(func(sim.Call) {
		step.Failf("A batch with a Rate of -1 was not refused.\n\nCheck the input before any work begins.")
	})
	input := func() pool.BatchInput { return labtest.With(step, inputFor(b, 1), struct{ Rate float64 }{-1}) }
	labtest.Meet(step, b, pool.InterestAccrualBatchGoroutines, input, sim.Own("The input's Rate is -1.")).MustFail("", "Check the input before any work begins.")
}
