package children

import (
	"errors"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// work gives an account one turn. An account that is not finished goes to the end of the list,
// so that it cannot stop the others. An error ends the batch.
func (b *batch) work(ctx workflow.Context, t *turn) error {
	id := t.account.ID
	note := b.Notes[id]
	var result bank.Result
	var err error
	bankWorks := false
	if note.Reason == "" {
		result, err = runChild(ctx, b.accountInput(t))
		t.waiting = false
		bankWorks = b.review(ctx, t, &note, err)
	}
	if note.Reason != "" {
		result, err = setAside(ctx, b.accountInput(t), note)
	}
	if err == nil {
		b.finish(ctx, id, result)
		return nil
	}

	note.Parked = ctx.Err() != nil
	b.Notes[id] = note
	b.Accounts = append(b.Accounts, t.account)
	if note.Parked {
		return nil
	}
	// A smaller window spares a bank that is busy or down. It also lets a stuck account run alone.
	b.window = max(b.window/2, 1)
	if err := b.giveUp(ctx, err); err != nil {
		return err
	}
	if !bankWorks {
		b.pause(ctx)
	}
	return nil
}

func (b *batch) accountInput(t *turn) AccountInput {
	return AccountInput{Period: b.Period, AccountID: t.account.ID, Limits: b.Limits, Agreed: b.Notes[t.account.ID].Agreed}
}

// review notes what a child's error says about its account. It reports whether a witness worked.
func (b *batch) review(ctx workflow.Context, t *turn, note *Note, err error) bool {
	if payment, ok := unfinished(err); ok {
		note.Agreed = &payment.Amount
		b.IdleSince = b.IdleSince.Add(min(payment.Waited, b.idle(ctx)))
	}
	reason, rejected := rejection(err)
	switch {
	case err == nil, ctx.Err() != nil:
		return false
	case stopped(err):
		reason = "an operator stopped its workflow"
	case !rejected:
		return b.diagnose(ctx, t, note, err)
	}
	note.Reason, note.Strikes = reason, 0
	b.IdleSince = workflow.Now(ctx) // a person may have taken days to decide this
	return false
}

// finish counts an account that needs no more work.
func (b *batch) finish(ctx workflow.Context, id string, result bank.Result) {
	b.Done.Merge(result)
	b.IdleSince = workflow.Now(ctx)
	b.window = min(b.window+1, max(b.Children, 1))
	delete(b.Notes, id)
	if result.Credited+result.AlreadyCredited > 0 {
		b.Bugs = 0
		if len(b.Witnesses) < maxWitnesses {
			b.Witnesses = append(b.Witnesses, id)
		}
	}
}

// runChild runs an account's workflow, unless an earlier batch has completed it.
func runChild(ctx workflow.Context, account AccountInput) (bank.Result, error) {
	id := AccountWorkflowID(account)
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID:            id,
		WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
		// These two let a child finish a payment that it has begun.
		ParentClosePolicy:   enumspb.PARENT_CLOSE_POLICY_REQUEST_CANCEL,
		WaitForCancellation: true,
	})
	var interest bank.Cents
	err := workflow.ExecuteChildWorkflow(ctx, InterestAccrualAccount, account).Get(ctx, &interest)
	if err == nil {
		return bank.Result{Credited: 1, Interest: interest}, nil
	}
	var taken *temporal.ChildWorkflowExecutionAlreadyStartedError
	if errors.As(err, &taken) {
		// Without a clear yes, the account is tried again later.
		var activities *Activities
		var completed bool
		if workflow.ExecuteActivity(ctx, activities.HasCompleted, id).Get(ctx, &completed) == nil && completed {
			return bank.Result{AlreadyCredited: 1}, nil
		}
	}
	return bank.Result{}, err
}

func setAside(ctx workflow.Context, account AccountInput, note Note) (result bank.Result, err error) {
	// SetAside makes many calls, so only its heartbeats can show soon that its worker has died.
	ctx = workflow.WithStartToCloseTimeout(ctx, account.ForAttempt())
	ctx = workflow.WithHeartbeatTimeout(ctx, 30*time.Second)
	var activities *Activities
	in := SetAsideInput{Account: account, Reason: note.Reason, Stuck: note.Strikes >= stuckAfter, Limits: account.Limits}
	err = workflow.ExecuteActivity(ctx, activities.SetAside, in).Get(ctx, &result)
	return result, err
}
