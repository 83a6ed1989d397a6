package children_test

// Deployments, crashes and outages all pass, so none of them may fail a batch
// before its deadline. Each incident here runs under your own timeouts and retry
// policies, in simulated time: an hour's outage takes a moment.

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep13_TroubleThatPassesNeverFailsTheBatch(t *testing.T) {
	labtest.InMemory(t, "outlast trouble that passes", "workflow.go, account.go", func(step *labtest.Step) {
		newBank := func() *sim.Bank { return step.NewBank(sim.Config{Accounts: 6, Latency: time.Second}) }
		run := func(incident sim.Incident) labtest.Outcome { return meet(step, newBank(), bank.Limits{}, incident) }

		const again = "A child that fails without a rejection says nothing about its account. Try that account again later."
		run(sim.Outage.For(time.Hour)).MustFinish(again).
			MustNotPauseOver(time.Hour+90*time.Second, "The batch must go on soon after the bank does. Keep the waits under a minute.").
			MustNotBeRefusedOver(3000, "A bank that is down needs quiet. Wait between tries.")
		run(sim.CreditOutage).MustFinish("An outage of one method is still an outage.")

		b := newBank()
		b.When(4, func() { b.SetDown(true, "LoadProfile") })
		const deadline = "Take the deadline from the bank.Limits in the input, and put Result.Summary in the error."
		meet(step, b, bank.Limits{Deadline: 5 * time.Minute},
			sim.Own("The bank goes down after 4 accounts, and stays down. The input's Deadline is 5 minutes.")).
			MustFail("4 credited", deadline).MustNotTakeOver(8*time.Minute, deadline)

		approvalOutlastsAnOutage(step)
		step.CheckPeriodIsChecked(func(b *sim.Bank, period string) error {
			return runBatch(step, b, children.BatchInput{Period: period, Accounts: b.All()}).Err
		})

		run(sim.Deploys).MustFinish(again)
		const timeout = "The server gives up a call, or notices a dead worker, when the StartToCloseTimeout is up. Make it the input's CallTimeout."
		run(sim.Kill).MustFinish(again).MustNotTakeOver(80*time.Second, timeout)
		run(sim.HungCall).MustFinish(again).MustNotTakeOver(80*time.Second, timeout)
		meet(step, newBank(), bank.Limits{CallTimeout: 5 * time.Second}, sim.HungCall, sim.Own("The input's CallTimeout is 5s.")).
			MustFinish(again).MustNotTakeOver(20*time.Second, timeout)
	})
}

func approvalOutlastsAnOutage(step *labtest.Step) {
	b, env := approvalEnv(step)
	var downFor atomic.Int32 // attempts
	step.BeforeActivity(func(context.Context, labtest.ActivityRun) error {
		if downFor.Add(-1) >= 0 {
			return bank.ErrUnavailable
		}
		return nil
	})
	defer step.BeforeActivity(nil)
	env.RegisterDelayedCallback(func() {
		downFor.Store(9) // testsuite allows 10 attempts, and waits too little between them to outlast a time
		step.Must(env.SignalWorkflowByID(children.AccountWorkflowID(account(0)), children.ApprovalSignal, children.Approval{Approved: true}))
	}, time.Hour)

	env.ExecuteWorkflow(children.InterestAccrualBatch, batchOf(b))

	step.Must(env.GetWorkflowError())
	if b.Entry(period, 0).Credits == 0 {
		step.Failf("Account 0 was approved, and then the bank was down for a few minutes. The account was never paid.\n\n" +
			"A new child knows nothing of the approval, and waits for another. Once approved, a child must itself retry until the deadline.")
	}
}
