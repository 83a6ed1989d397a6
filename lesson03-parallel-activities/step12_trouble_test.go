package parallel_test

// Deployments, crashes, outages and throttles are temporary, so none may fail
// a batch before its deadline. Each incident here runs under your own timeouts
// and retry policy, in simulated time: an hour's outage takes milliseconds.

import (
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func TestStep12_TroubleThatPassesNeverFailsTheBatch(t *testing.T) {
	labtest.InMemory(t, "survive temporary trouble", "workflow.go, activities.go, pulse.go", func(step *labtest.Step) {
		const concurrency = 5
		newBank := func() *sim.Bank { return step.NewBank(sim.Config{Accounts: 60, Latency: time.Second}) }
		run := func(incident sim.Incident) labtest.Outcome {
			return meet(step, newBank(), concurrency, bank.Limits{}, incident)
		}

		const byTime = "Three attempts last three seconds. Limit the retries by time, not by a count."
		run(sim.Outage.For(time.Hour)).MustFinish(byTime).
			MustNotPauseOver(time.Hour+90*time.Second, "The batch must go on soon after the bank is back. Limit the wait between attempts.").
			MustNotBeRefusedOver(1500, "A bank that is down must get few calls, and each attempt is billed. Let the waits grow.")
		run(sim.CreditOutage).MustFinish("An outage of one method is still an outage.")

		run(sim.Deploys).MustFinish(byTime)
		const dead = "The server notices a dead worker only by a timeout. A HeartbeatTimeout can be short even if an account is slow."
		run(sim.Kill).MustFinish(byTime).MustNotTakeOver(80*time.Second, dead)

		const hung = "Heartbeats show that the worker is alive, not that the work makes progress. Each call needs a timeout: the input's CallTimeout."
		run(sim.HungCall).MustFinish(hung).MustNotTakeOver(90*time.Second, hung)
		meet(step, newBank(), concurrency, bank.Limits{CallTimeout: 5 * time.Second}, sim.HungCall, sim.Own("The input's CallTimeout is 5s.")).
			MustFinish(hung).MustNotTakeOver(30*time.Second, hung)

		// The bank's own time is 200 accounts x 5 seconds / 20 at once, or 50 seconds.
		const busy = "A long backoff suits a bank that is down, and wastes the time of one that is only busy. " +
			"An error can ask for its own NextRetryDelay."
		meet(step, step.NewBank(sim.Config{Accounts: 200}), 100, bank.Limits{}, sim.Throttle).
			MustFinish(byTime).MustNotTakeOver(100*time.Second, busy)

		one := step.NewBank(sim.Config{Accounts: 1})
		step.CheckCancelledAtOnce(sim.World{Bank: one}, "ProcessAccountInterest", parallel.AccountInput{Period: period, Account: one.Account(0)})
		drill(step).CheckInput()
		drill(step).CheckTimeouts()
		drill(step).CheckLongOutage()
		drill(step).CheckDeadWorker()
		drill(step).CheckRepeatedOutages()
		drill(step).CheckEveryCall()
	})
}
