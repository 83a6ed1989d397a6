package pool_test

// Deployments, crashes, outages and throttles are temporary, so none may fail
// a batch before its deadline. Each incident here runs under your own timeouts
// and retry policy, in simulated time: an hour's outage takes milliseconds.

import (
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep13_TroubleThatPassesNeverFailsTheBatch(t *testing.T) {
	labtest.InMemory(t, "survive temporary trouble", "workflow.go, account.go, pool.go", func(step *labtest.Step) {
		const concurrency = 20
		newBank := func() *sim.Bank { return step.NewBank(sim.Config{Accounts: 240, Latency: time.Second}) }
		run := func(incident sim.Incident) labtest.Outcome {
			return meet(step, newBank(), concurrency, bank.Limits{}, incident)
		}

		const byTime = "Every stop, crash and outage uses up an attempt. Limit the retries by time, not by a count."
		run(sim.Deploys).MustFinish(byTime).
			MustNotPauseOver(10*time.Second, "The policy's backoff grows with each attempt. An error can ask for its own NextRetryDelay.")
		run(sim.Kill).MustFinish(byTime).
			MustNotPauseOver(70*time.Second, "The server notices a dead worker only when the HeartbeatTimeout ends.")

		retryBriefFailures(step)
		run(sim.Outage.For(time.Hour)).MustFinish(byTime).
			MustNotPauseOver(time.Hour+90*time.Second, "The batch must go on soon after the bank is back. Set a MaximumInterval.").
			MustNotBeRefusedOver(4000, "A bank that is down must get few calls. One account at a time is enough to find out whether it is back.")
		run(sim.CreditOutage).MustFinish("An outage of one method is still an outage.")

		b := newBank()
		b.When(40, b.HoldAll)
		const cutOff = "Take the deadline from the input. If it ends a running attempt, the pool returns no error. Its last heartbeat " +
			"is in the *temporal.TimeoutError that the workflow gets: see LastHeartbeatDetails."
		meet(step, b, 1, bank.Limits{Deadline: 2 * time.Minute},
			sim.Own("The bank stops answering after 40 accounts. The input's Deadline is 2 minutes.")).MustFail("40 credited", cutOff)

		const hung = "Heartbeats show that the worker is alive, not that the work makes progress. Each call needs a timeout: the input's CallTimeout."
		run(sim.HungCall).MustFinish(hung).MustNotTakeOver(90*time.Second, hung)
		meet(step, newBank(), concurrency, bank.Limits{CallTimeout: 5 * time.Second}, sim.HungCall, sim.Own("The input's CallTimeout is 5s.")).
			MustFinish(hung).MustNotTakeOver(30*time.Second, hung)

		// The bank's own time is 240 accounts x the latency / 20 at once.
		const busy = "A refused call is not an outage while other calls are running. Let those finish: " +
			"an error must stop new accounts from starting, but not cancel the running ones. If any of them then works, the bank was only busy, so try again within a second or two."
		meet(step, newBank(), 100, bank.Limits{}, sim.Throttle).MustFinish(busy).MustNotTakeOver(2*time.Minute, busy)
		meet(step, newBank(), 100, bank.Limits{}, sim.Throttle.For(30*time.Second)).MustFinish(busy).MustNotTakeOver(12*time.Minute, busy)

		drill(step).CheckInput()
		drill(step).CheckTimeouts()
		drill(step).CheckLongOutage()
		drill(step).CheckDeadWorker()
		drill(step).CheckEveryCall()
	})
}

func retryBriefFailures(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 50})
	b.Fail(2, 5, 6, 7, 8) // each times out twice
	b.LoseReply(20)       // is paid, and the reply is lost
	var result bank.Result
	if err := startBatch(step, b, 10).Wait(&result); err != nil {
		step.Failf("A few calls timed out twice, and the whole attempt failed.\n\nIn 1,000 accounts some call always " +
			"does, and each failed attempt stops every account. Retry the call inside the pool.")
	}
	step.CheckLedger(b, period, result)
	step.CheckNoLeaks()
}
