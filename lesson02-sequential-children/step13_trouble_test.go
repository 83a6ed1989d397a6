package children_test

// Deployments, crashes and outages are temporary, so none may fail a batch
// before its deadline. Each incident here runs under your own timeouts and retry
// policies, in simulated time: an hour's outage takes a moment.

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep13_TroubleThatPassesNeverFailsTheBatch(t *testing.T) {
	labtest.InMemory(t, "survive temporary trouble", "workflow.go, account.go", func(step *labtest.Step) {
		newBank := func() *sim.Bank { return step.NewBank(sim.Config{Accounts: 6, Latency: time.Second}) }
		run := func(incident sim.Incident) labtest.Outcome { return meet(step, newBank(), bank.Limits{}, incident) }

		const again = "A child that fails without a rejection says nothing about its account. Try that account again later."
		run(sim.Outage.For(time.Hour)).MustFinish(again).
			MustNotPauseOver(time.Hour+90*time.Second, "The batch must go on soon after the bank is back. Keep the waits under a minute.").
			MustNotBeRefusedOver(3000, "A bank that is down must get few calls. Wait between tries.")
		run(sim.CreditOutage).MustFinish("An outage of one method is still an outage.")

		checkOutageAfterApproval(step)
		checkLongOutageAfterApproval(step)
		checkStoppedByHand(step)
		checkStoppedWhileCreditFails(step)

		run(sim.Deploys).MustFinish(again)
		const timeout = "The server gives up on a call, or notices a dead worker, when the StartToCloseTimeout ends. Make it the input's CallTimeout."
		run(sim.Kill).MustFinish(again).MustNotTakeOver(80*time.Second, timeout)
		run(sim.HungCall).MustFinish(again).MustNotTakeOver(80*time.Second, timeout)
		meet(step, newBank(), bank.Limits{CallTimeout: 5 * time.Second}, sim.HungCall, sim.Own("The input's CallTimeout is 5s.")).
			MustFinish(again).MustNotTakeOver(20*time.Second, timeout)

		drill(step).CheckInput()
		drill(step).CheckTimeouts()
		drill(step).CheckLongOutage()
		drill(step).CheckRepeatedOutages()
		drill(step).CheckEveryCall()
	})
}

// outageAfterWait lets account 0 wait two days for an answer. The bank is then down for a few minutes.
func outageAfterWait(step *labtest.Step, answer children.Approval, meanwhile func(*sim.Bank)) (*sim.Bank, error) {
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
		meanwhile(b)
		downFor.Store(9) // testsuite allows 10 attempts, and waits too little between them for an outage by the clock
		step.Must(env.SignalWorkflowByID(children.AccountWorkflowID(account(0)), children.ApprovalSignal, answer))
	}, 48*time.Hour)
	env.RegisterDelayedCallback(func() {
		if b.Entry(period, 0).Starts > 1 && !answer.Approved {
			step.Failf("A person refused an account, and then the bank was down for a few minutes. The batch asked for an approval again.\n\n" +
				"A refusal is final. If it cannot be recorded now, try again to record it.")
		}
	}, 49*time.Hour)
	env.ExecuteWorkflow(children.InterestAccrualBatch, batchOf(b))
	return b, env.GetWorkflowError()
}

func checkOutageAfterApproval(step *labtest.Step) {
	for _, approved := range []bool{true, false} {
		b, err := outageAfterWait(step, children.Approval{Approved: approved}, func(*sim.Bank) {})
		if err != nil {
			step.Failf("After two days, an account got the answer Approved: %v. The bank was then down for a few minutes, and the "+
				"batch failed.\n\nThe wait for a person does not count towards the Deadline.", approved)
		}
		if paid := b.Entry(period, 0).Credits > 0; paid != approved {
			step.Failf("Account 0 got the answer Approved: %v, and then the bank was down for a few minutes. Paid: %v.\n\n"+
				"A new child knows nothing of the answer, and waits for another. Once approved, a child must itself retry until the deadline.", approved, paid)
		}
	}
	b, _ := outageAfterWait(step, children.Approval{Approved: true}, (*sim.Bank).CorrectRates)
	if entry := b.Entry(period, 0); entry.Credits > 0 && entry.Paid != b.Interest(0) {
		step.Failf("A person approved %d cents. After an outage and a change of rates, the account was paid %d.\n\n"+
			"An approval is for the amount that the person saw.", b.Interest(0), entry.Paid)
	}
}

func checkLongOutageAfterApproval(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 2})
	b.RequireApproval(0)
	approve := labtest.Action{After: time.Minute, Do: func(env *testsuite.TestWorkflowEnvironment) {
		b.DownFor(30 * time.Minute)
		step.Must(env.SignalWorkflowByID(children.AccountWorkflowID(account(0)), children.ApprovalSignal, children.Approval{Approved: true}))
	}}
	look := labtest.Action{After: time.Hour, Do: func(*testsuite.TestWorkflowEnvironment) {
		step.Failf("Account 0 was approved, and then the bank was down for half an hour. Half an hour later, the batch has not ended.\n\n" +
			"An approval must last through an outage of any length, however many children fail meanwhile.")
	}}
	labtest.MeetWith(step, b, children.InterestAccrualBatch, func() children.BatchInput { return batchOf(b) }, []labtest.Action{approve, look},
		sim.Own("Account 0 is approved, and then the bank is down for half an hour.")).MustFinish("Pay the approved amount.")
}

// checkStoppedByHand has an operator cancel one child.
func checkStoppedByHand(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 2})
	b.Hold(0)
	env := step.NewWorkflowEnv(sim.World{Bank: b})
	env.RegisterDelayedCallback(func() {
		env.CancelWorkflowByID(children.AccountWorkflowID(account(0)), "")
		env.RegisterDelayedCallback(b.ReleaseAll, time.Second)
	}, time.Second)
	if env.ExecuteWorkflow(children.InterestAccrualBatch, batchOf(b)); b.Entry(period, 0).Credits > 0 {
		step.Failf("An operator cancelled account 0's workflow, and the batch started it again and paid it.\n\n" +
			"That person wanted no payment. Record the account as failed, or end the batch.")
	}
}

// checkStoppedWhileCreditFails cancels a child that no longer listens, and that then pays nothing.
func checkStoppedWhileCreditFails(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 2})
	b.DownFor(5*time.Minute, "Credit")
	b.InterceptFirst(func(_ context.Context, call sim.Call) error {
		if call.Method == "Credit" {
			<-time.After(2 * time.Second)
		}
		return nil
	})
	cancel := labtest.Action{After: time.Second, Do: func(env *testsuite.TestWorkflowEnvironment) {
		env.CancelWorkflowByID(children.AccountWorkflowID(account(0)), "")
	}}
	labtest.MeetWith(step, b, children.InterestAccrualBatch, func() children.BatchInput { return batchOf(b) }, []labtest.Action{cancel})
	if entry := b.Entry(period, 0); entry.Credits > 0 && entry.Starts > 1 {
		step.Failf("An operator cancelled account 0's workflow while its credit was failing. That child paid nothing, and the batch " +
			"started another, which paid.\n\nIf the credit fails, look at the context that can be cancelled, and end as Canceled.")
	}
}
