package children

import (
	"errors"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// Task is an unfinished account, and what its earlier tries have found out.
type Task struct {
	AccountID string
	Decided   *bank.Cents `json:",omitempty"` // see AccountInput

	// Postponed means that its wait for a person was cancelled, so that a run could end.
	Postponed bool `json:",omitempty"`

	// Strikes is how many tries in a row failed at FailedCall, while it worked for a witness.
	Strikes    int    `json:",omitempty"`
	FailedCall string `json:",omitempty"`

	// Once there is a Reason, all that is left is to set the account aside.
	Reason string `json:",omitempty"`
	Stuck  bool   `json:",omitempty"`
}

func (b *batch) accountInput(task *Task) AccountInput {
	return AccountInput{Period: b.Period, AccountID: task.AccountID, Limits: b.Limits, Decided: task.Decided}
}

// try works on an account once, and returns a Result of that one account. After
// an error the account is not finished, and task holds what the next try needs.
func (b *batch) try(ctx workflow.Context, task *Task) (bank.Result, error) {
	if task.Reason != "" {
		return b.setAside(ctx, task)
	}
	account := b.accountInput(task)
	interest, err := runChild(ctx, account)
	if err == nil {
		return bank.Result{Credited: 1, Interest: interest}, nil
	}
	if amount, ok := decidedAmount(err); ok {
		task.Decided = &amount
	}

	var taken *temporal.ChildWorkflowExecutionAlreadyStartedError
	reason, rejected := rejection(err)
	switch {
	case rejected:
		task.Reason = reason
	case ctx.Err() != nil:
		return bank.Result{}, ctx.Err() // we cancelled the child, not an operator
	case errors.As(err, &taken):
		return checkOtherBatch(ctx, account)
	case temporal.IsCanceledError(err), temporal.IsTerminatedError(err):
		task.Reason = "an operator cancelled or terminated the account's workflow"
	default:
		return bank.Result{}, err
	}
	return b.setAside(ctx, task)
}

func runChild(ctx workflow.Context, account AccountInput) (interest bank.Cents, err error) {
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID:            AccountWorkflowID(account),
		WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
		// These two let a child that has begun to pay send its statement.
		ParentClosePolicy:   enumspb.PARENT_CLOSE_POLICY_REQUEST_CANCEL,
		WaitForCancellation: true,
	})
	err = workflow.ExecuteChildWorkflow(ctx, InterestAccrualAccount, account).Get(ctx, &interest)
	return interest, err
}

// checkOtherBatch is needed because a refused ID does not prove that the account is done.
func checkOtherBatch(ctx workflow.Context, account AccountInput) (bank.Result, error) {
	var activities *Activities
	var completed bool
	id := AccountWorkflowID(account)
	if err := workflow.ExecuteActivity(ctx, activities.HasCompleted, id).Get(ctx, &completed); err != nil {
		return bank.Result{}, err
	}
	if !completed {
		return bank.Result{}, errors.New("another batch did not complete " + id)
	}
	return bank.Result{AlreadyCredited: 1}, nil
}

// setAside asks the bank before it records a failure, because a child that failed may have paid.
func (b *batch) setAside(ctx workflow.Context, task *Task) (result bank.Result, err error) {
	// SetAside makes many calls, so only its heartbeat shows a dead worker soon.
	ctx = workflow.WithStartToCloseTimeout(ctx, b.ForAttempt())
	ctx = workflow.WithHeartbeatTimeout(ctx, 30*time.Second)
	var activities *Activities
	in := SetAsideInput{Account: b.accountInput(task), Reason: task.Reason, Stuck: task.Stuck, Limits: b.Limits}
	err = workflow.ExecuteActivity(ctx, activities.SetAside, in).Get(ctx, &result)
	return result, err
}
