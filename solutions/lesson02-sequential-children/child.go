package children

import (
	"errors"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// accrue runs one account's child to its end, and returns a Result of that one
// account. An empty Result means "try again later". An error stops the batch.
// Cancelling only childCtx postpones the account.
func accrue(ctx, childCtx workflow.Context, account AccountInput, trouble *Trouble) (bank.Result, error) {
	childCtx = workflow.WithChildOptions(childCtx, workflow.ChildWorkflowOptions{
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
		trouble.paid(account)
		return bank.Result{Credited: 1, Interest: interest}, nil
	case ctx.Err() != nil:
		return bank.Result{}, ctx.Err() // a cancellation says nothing about the account
	case rejected:
		return setAside(ctx, SetAsideInput{Account: account, Reason: reason})
	case errors.As(err, &alreadyStarted):
		return countAlreadyStarted(ctx, account, trouble)
	case temporal.IsCanceledError(err) && childCtx.Err() != nil:
		trouble.postpone(account)
		return bank.Result{}, nil
	case temporal.IsTerminatedError(err):
		// Nothing has stopped its activity, so a credit may still be on its way.
		if err := workflow.Sleep(ctx, account.ForCall()); err != nil {
			return bank.Result{}, err
		}
		fallthrough
	case temporal.IsCanceledError(err):
		return setAside(ctx, SetAsideInput{Account: account, Reason: "somebody stopped its workflow"})
	case failedActivity(err) == "RecordFailure": // no witness can repeat that, and SetAside needs none
		return setAside(ctx, SetAsideInput{Account: account, Reason: "it was rejected after its credit"})
	}

	if stuck, fatal := trouble.isStuck(ctx, account, err); !stuck {
		return bank.Result{}, fatal
	}
	return setAside(ctx, SetAsideInput{Account: account, Reason: rootCause(err).Error(), Stuck: true})
}

func setAside(ctx workflow.Context, input SetAsideInput) (result bank.Result, err error) {
	input.Limits = input.Account.Limits
	ctx = workflow.WithStartToCloseTimeout(untilTheDeadline(ctx, input.Limits), input.Limits.ForAttempt())
	ctx = workflow.WithHeartbeatTimeout(ctx, 30*time.Second)
	var activities *Activities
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
	trouble.paid(account)
	return bank.Result{AlreadyCredited: 1}, nil
}
