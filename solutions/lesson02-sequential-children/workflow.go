// Package children is lesson 2: a batch that accrues interest with one child
// workflow per account, one after another.
package children

import (
	"cmp"
	"errors"
	"fmt"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// At 9 events a child, this stays below the 4,096 at which the server suggests a new run.
const defaultItemsPerExecution = 400

// BatchInput is all that one run of the batch knows.
type BatchInput struct {
	Period   string         // such as "2027-01"
	Accounts []bank.Account // those still to do, in order

	// ItemsPerExecutionLimit is the most accounts that one run takes. 0 means a default.
	ItemsPerExecutionLimit int

	// SoFar is the result of the earlier runs. A caller leaves it empty.
	SoFar bank.Result
}

// InterestAccrualBatch accrues a period's interest on each account in turn.
func InterestAccrualBatch(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if input.Period == "" || input.ItemsPerExecutionLimit < 0 {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(
			"a batch needs a Period, and an ItemsPerExecutionLimit of 0 or more", "InvalidInput", nil)
	}
	ctx = withActivityOptions(ctx)
	limit := cmp.Or(input.ItemsPerExecutionLimit, defaultItemsPerExecution)

	result := input.SoFar
	for done, account := range input.Accounts {
		// Every run does at least one account, so the batch is sure to end.
		if done >= limit || (done > 0 && workflow.GetInfo(ctx).GetContinueAsNewSuggested()) {
			// The last child may have succeeded despite a cancellation, and a new run would not know of it.
			if err := ctx.Err(); err != nil {
				return bank.Result{}, err
			}
			input.Accounts, input.SoFar = input.Accounts[done:], result
			return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatch, input)
		}
		if err := accrue(ctx, AccountInput{Period: input.Period, AccountID: account.ID}, &result); err != nil {
			return bank.Result{}, fmt.Errorf("stopped at account %s: %w", account.ID, err)
		}
	}
	return result, nil
}

// accrue runs one account's child to its end, and counts it. An error stops the batch.
func accrue(ctx workflow.Context, account AccountInput, result *bank.Result) error {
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
		result.AddCredit(interest)
		return nil
	case rejected:
		return countFailure(ctx, account, reason, result)
	case errors.As(err, &alreadyStarted):
		return countAlreadyStarted(ctx, account, result)
	default:
		return err // an outage or a cancellation says nothing about the account
	}
}

func countFailure(ctx workflow.Context, account AccountInput, reason string, result *bank.Result) error {
	var activities *Activities
	failure := FailureInput{Account: account, Reason: reason}
	if err := workflow.ExecuteActivity(ctx, activities.RecordFailure, failure).Get(ctx, nil); err != nil {
		return err
	}
	result.AddFailure(bank.Failure{AccountID: account.AccountID, Reason: reason})
	return nil
}

// countAlreadyStarted has to ask: the server refuses an ID in the same words
// whether its workflow has completed, or is still running and may yet fail.
func countAlreadyStarted(ctx workflow.Context, account AccountInput, result *bank.Result) error {
	var activities *Activities
	var completed bool
	id := AccountWorkflowID(account)
	if err := workflow.ExecuteActivity(ctx, activities.HasCompleted, id).Get(ctx, &completed); err != nil {
		return err
	}
	if !completed {
		return fmt.Errorf("somebody else started %s, and it has not completed: run the batch again once it has ended", id)
	}
	result.AlreadyCredited++
	return nil
}
