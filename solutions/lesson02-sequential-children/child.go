package children

import (
	"errors"
	"fmt"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// accrue runs one account's child to its end, and returns a Result of that one
// account. An empty Result means "try again later". An error stops the batch.
func accrue(ctx workflow.Context, account AccountInput, trouble *Trouble) (bank.Result, error) {
	childCtx := workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID: AccountWorkflowID(account),
		// Running the batch again then retries only the accounts that did not complete.
		WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
		// Whether the batch is cancelled or terminated, its child may finish a payment.
		WaitForCancellation: true,
		ParentClosePolicy:   enumspb.PARENT_CLOSE_POLICY_REQUEST_CANCEL,
	})
	var interest bank.Cents
	err := workflow.ExecuteChildWorkflow(childCtx, InterestAccrualAccount, account).Get(ctx, &interest)

	reason, rejected := rejection(err)
	var alreadyStarted *temporal.ChildWorkflowExecutionAlreadyStartedError
	switch {
	case err == nil:
		trouble.Witness = account.AccountID
		return bank.Result{Credited: 1, Interest: interest}, nil
	case ctx.Err() != nil:
		return bank.Result{}, ctx.Err() // a cancellation says nothing about the account
	case rejected:
		return setAside(ctx, account, reason)
	case errors.As(err, &alreadyStarted):
		return countAlreadyStarted(ctx, account, trouble)
	case temporal.IsCanceledError(err), temporal.IsTerminatedError(err):
		return setAside(ctx, account, "somebody stopped its workflow")
	}

	if stuck, fatal := trouble.isStuck(ctx, account, err); !stuck {
		return bank.Result{}, fatal
	}
	return setAside(ctx, account, fmt.Sprint(bank.ErrStuck, ": ", bank.Classify(rootCause(err))))
}

func setAside(ctx workflow.Context, account AccountInput, reason string) (result bank.Result, err error) {
	ctx = workflow.WithStartToCloseTimeout(untilTheDeadline(ctx, account.Limits), account.ForAttempt())
	ctx = workflow.WithHeartbeatTimeout(ctx, 30*time.Second)
	var activities *Activities
	input := SetAsideInput{Account: account, Reason: reason, Limits: account.Limits}
	err = workflow.ExecuteActivity(ctx, activities.SetAside, input).Get(ctx, &result)
	return result, err
}

// countAlreadyStarted has to ask: the server refuses an ID in the same words
// whether its workflow has completed, or is still running and may yet fail.
func countAlreadyStarted(ctx workflow.Context, account AccountInput, trouble *Trouble) (bank.Result, error) {
	var activities *Activities
	var completed bool
	err := workflow.ExecuteActivity(ctx, activities.HasCompleted, AccountWorkflowID(account)).Get(ctx, &completed)
	switch {
	case err != nil:
		return bank.Result{}, trouble.checkDeadline(ctx, account, err)
	case !completed:
		return bank.Result{}, nil // it has failed since, so the ID is free again
	}
	trouble.Witness = account.AccountID
	return bank.Result{AlreadyCredited: 1}, nil
}
