package children_test

// This is what a child can do and an activity cannot: be found by its ID, answer
// a query, and wait days for a signal while it holds no worker. testsuite skips
// time whenever every workflow is waiting, so three days pass in a moment.

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep11_AnAccountWaitsDaysForApproval(t *testing.T) {
	labtest.InMemory(t, "wait for an approval", "approval.go, account.go", func(step *labtest.Step) {
		const late = children.ApprovalTimeout - 90*time.Minute

		result, took := decide(step, late, &children.Approval{Approved: true, By: "treasury"})
		if result.Credited != 2 || took > late+time.Minute {
			step.Failf("The approval came after %v. The batch ended after %v, with %d of 2 accounts paid.\n\n"+
				"Wait for the signal and the timeout together, and go on as soon as either comes.", late, took, result.Credited)
		}
		result, _ = decide(step, time.Hour, &children.Approval{Approved: false, By: "treasury"})
		if result.Failed != 1 || !strings.Contains(result.Failures[0].Reason, "treasury") {
			step.Failf("The approval was refused, and the result has no failure that says by whom.\n\n" +
				"A signal is not a yes: read Approved, and put By in the AccountRejected error.")
		}
		result, took = decide(step, late, nil)
		if result.Failed != 1 || took.Round(time.Hour) != children.ApprovalTimeout {
			step.Failf("Nobody answered. The batch ended after %v, with %d failures.\n\nNo answer is not an approval. "+
				"After ApprovalTimeout the account fails, and the batch goes on.", took, result.Failed)
		}

		checkUnusualSignals(step)

		b, env := approvalEnv(step)
		env.RegisterDelayedCallback(env.CancelWorkflow, time.Hour)
		env.ExecuteWorkflow(children.InterestAccrualAccount, account(0))
		if !temporal.IsCanceledError(env.GetWorkflowError()) {
			step.Failf("An account was cancelled while it waited for approval, and did not end as cancelled.\n\nTreated as a " +
				"timeout, it records a good account as failed. A cancellation also ends a timer, so look at ctx.Err(). " +
				"Wait before you disconnect the context.")
		}
		checkStatusOf(step, env.QueryWorkflow, 0, children.Status{Interest: b.Interest(0)})
	})
}

func checkUnusualSignals(step *labtest.Step) {
	const day = 24 * time.Hour
	yes := children.Approval{Approved: true, By: "treasury"}

	// People type signals by hand. One that does not decode must change nothing, and must not restart the clock.
	const typo = "A signal that is not an Approval does not decode, and must decide nothing. Receive skips such a signal, and waits for the " +
		"next. Inside a Selector's callback that wait has no timeout and cannot be cancelled, so use ReceiveAsync there, and select again if it returns false."
	b, env := approvalEnv(step)
	env.RegisterDelayedCallback(func() { env.SignalWorkflow(children.ApprovalSignal, "yes") }, day)
	env.RegisterDelayedCallback(func() {
		step.Failf("A signal that does not decode came after a day. The account was then still waiting after ApprovalTimeout.\n\n%s", typo)
	}, children.ApprovalTimeout+time.Hour)
	start := env.Now()
	env.ExecuteWorkflow(children.InterestAccrualAccount, account(0))
	if b.Entry(period, 0).Credits > 0 || env.Now().Sub(start).Round(time.Hour) != children.ApprovalTimeout {
		step.Failf("A signal that is not an Approval ended the wait.\n\n%s", typo)
	}

	b, env = approvalEnv(step)
	env.RegisterDelayedCallback(func() { env.SignalWorkflow(children.ApprovalSignal, "yes") }, day)
	env.RegisterDelayedCallback(func() { env.SignalWorkflow(children.ApprovalSignal, yes) }, 2*day)
	if env.ExecuteWorkflow(children.InterestAccrualAccount, account(0)); b.Entry(period, 0).Credits == 0 {
		step.Failf("A signal that does not decode came first, and a real approval a day later. The account was not paid.\n\n%s", typo)
	}

	b, env = approvalEnv(step)
	env.RegisterDelayedCallback(func() { env.SignalWorkflow(children.ApprovalSignal, map[string]bool{"Approve": true}) }, day)
	env.RegisterDelayedCallback(func() { env.SignalWorkflow(children.ApprovalSignal, yes) }, 2*day)
	if env.ExecuteWorkflow(children.InterestAccrualAccount, account(0)); b.Entry(period, 0).Credits == 0 {
		step.Failf("%s", `Somebody typed {"Approve": true}, and a real approval came a day later. The account was not paid.`+"\n\n"+
			"JSON with a misspelt name decodes without an error, and leaves Approved false. That is not a refusal. "+
			"Receive into a struct of your own, whose Approved is a *bool.")
	}

	b, env = approvalEnv(step)
	env.RegisterDelayedCallback(func() {
		env.SignalWorkflowSkippingWorkflowTask(children.ApprovalSignal, json.RawMessage(`{"Approved": true, "By": 5}`))
		env.SignalWorkflow(children.ApprovalSignal, json.RawMessage(`{"Approve": false}`))
	}, day)
	if env.ExecuteWorkflow(children.InterestAccrualAccount, account(0)); b.Entry(period, 0).Credits > 0 {
		step.Failf("%s", `Somebody typed {"Approved": true, "By": 5}, and then {"Approve": false}. Neither is an Approval, and the account was paid.`+"\n\n"+
			"The SDK skips a signal that does not decode. But the fields that it has filled in stay, and it decodes the next signal "+
			"into the same value. Receive into a json.RawMessage, and decode that into a new value each time.")
	}

	// While no worker runs, signals and timers wait on the server. The next worker gets them in one workflow task.
	b, env = approvalEnv(step)
	env.RegisterDelayedCallback(func() { env.SignalWorkflowSkippingWorkflowTask(children.ApprovalSignal, yes) }, children.ApprovalTimeout-time.Hour)
	if env.ExecuteWorkflow(children.InterestAccrualAccount, account(0)); b.Entry(period, 0).Credits == 0 {
		step.Failf("An approval came in time, but no worker ran until after the timeout. The account was not paid.\n\nThe workflow got " +
			"the signal and the timer together, and another goroutine may not get its turn first. Wait for both in one Selector.")
	}

	// An answer may come while the interest is still being worked out.
	for _, answer := range []children.Approval{yes, {By: "treasury"}} {
		b, env = approvalEnv(step)
		b.Hold(0)
		env.RegisterDelayedCallback(func() {
			checkStatusOf(step, env.QueryWorkflow, 0, children.Status{})
			env.SignalWorkflow(children.ApprovalSignal, answer)
			b.Release(0)
		}, time.Second)
		start = env.Now()
		env.ExecuteWorkflow(children.InterestAccrualAccount, account(0))
		if paid := b.Entry(period, 0).Credits > 0; paid != answer.Approved || env.Now().Sub(start) > time.Hour {
			step.Failf("The answer %+v arrived before the account had begun to wait, and was dropped.\n\nThe sender was told that it "+
				"was delivered. A signal stays in its channel until you read it, so do not empty the channel first.", answer)
		}
	}
}

// approvalEnv has two accounts, of which the first needs approval.
func approvalEnv(step *labtest.Step) (*sim.Bank, *testsuite.TestWorkflowEnvironment) {
	b := step.NewBank(sim.Config{Accounts: 2})
	b.RequireApproval(0)
	return b, step.NewWorkflowEnv(sim.World{Bank: b})
}

// decide runs a batch in which an approver looks at account 0 after a delay, and may answer.
func decide(step *labtest.Step, delay time.Duration, answer *children.Approval) (result bank.Result, took time.Duration) {
	b, env := approvalEnv(step)
	env.RegisterDelayedCallback(func() {
		checkStatus(step, env, 0, children.Status{AwaitingApproval: true, Interest: b.Interest(0)})
		if b.Entry(period, 0).Credits > 0 {
			step.Failf("Account 0 was paid while it waited for approval.\n\nThe wait belongs before the credit.")
		}
		if answer != nil {
			step.Must(env.SignalWorkflowByID(children.AccountWorkflowID(account(0)), children.ApprovalSignal, *answer))
		}
	}, delay)
	start := env.Now()
	env.ExecuteWorkflow(children.InterestAccrualBatch, batchOf(b))
	took = env.Now().Sub(start)

	step.Must(env.GetWorkflowResult(&result))
	if took < delay {
		step.Failf("Account 0 needs approval, and the batch ended after %v, before anybody had looked at it.\n\n"+
			"A profile with NeedsApproval must wait for up to ApprovalTimeout before its credit.", took)
	}
	step.CheckLedger(b, period, result)
	checkStatus(step, env, 0, children.Status{Interest: b.Interest(0)})
	checkStatus(step, env, 1, children.Status{Interest: b.Interest(1)})
	return result, took
}

func checkStatus(step *labtest.Step, env *testsuite.TestWorkflowEnvironment, n int, want children.Status) {
	checkStatusOf(step, func(name string, _ ...any) (converter.EncodedValue, error) {
		return env.QueryWorkflowByID(children.AccountWorkflowID(account(n)), name)
	}, n, want)
}

func checkStatusOf(step *labtest.Step, query func(string, ...any) (converter.EncodedValue, error), n int, want children.Status) {
	value, err := query(children.StatusQuery)
	if err != nil {
		step.Failf("Account %d's workflow does not answer StatusQuery:\n\n%v\n\nCall workflow.SetQueryHandler first of all.", n, err)
	}
	var got children.Status
	step.Must(value.Get(&got))
	if got != want {
		step.Failf("Account %d's status is out of date:\n\n  got   %+v\n  want  %+v\n\nAn approver uses it to see what is waiting.", n, got, want)
	}
}
