// Package children works through a shrinking queue, leaves the default length
// of a run to the server, and merges a small result for each account.
package children

import (
	"errors"
	"fmt"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// BatchInput is all that one run of the batch knows.
type BatchInput struct {
	Period                 string
	Accounts               []bank.Account
	ItemsPerExecutionLimit int
	Totals                 bank.Result
}

// InterestAccrualBatch accrues a period's interest on each account in turn.
func InterestAccrualBatch(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if input.Period == "" || input.ItemsPerExecutionLimit < 0 {
		return bank.Result{}, errors.New("the period or the limit is wrong")
	}
	ctx = workflow.WithChildOptions(withActivityOptions(ctx), workflow.ChildWorkflowOptions{
		WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
		ParentClosePolicy:     enumspb.PARENT_CLOSE_POLICY_REQUEST_CANCEL,
	})
	for taken := 1; len(input.Accounts) > 0; taken++ {
		outcome, err := outcomeOf(ctx, AccountInput{Period: input.Period, AccountID: input.Accounts[0].ID})
		if err := errors.Join(ctx.Err(), err); err != nil {
			return bank.Result{}, err
		}
		input.Totals.Merge(outcome)
		input.Accounts = input.Accounts[1:]

		full := taken == input.ItemsPerExecutionLimit || workflow.GetInfo(ctx).GetContinueAsNewSuggested()
		if full && len(input.Accounts) > 0 {
			return bank.Result{}, workflow.NewContinueAsNewError(ctx, "InterestAccrualBatch", input)
		}
	}
	return input.Totals, nil
}

func outcomeOf(ctx workflow.Context, account AccountInput) (outcome bank.Result, err error) {
	id := AccountWorkflowID(account)
	child := workflow.ExecuteChildWorkflow(workflow.WithWorkflowID(ctx, id), "InterestAccrualAccount", account)

	var refused *temporal.ChildWorkflowExecutionAlreadyStartedError
	if err := child.GetChildWorkflowExecution().Get(ctx, nil); errors.As(err, &refused) {
		var completed bool
		err := workflow.ExecuteActivity(ctx, "HasCompleted", id).Get(ctx, &completed)
		if err == nil && !completed {
			err = fmt.Errorf("%s belongs to another batch", id)
		}
		return bank.Result{AlreadyCredited: 1}, err
	}

	var interest bank.Cents
	err = child.Get(ctx, &interest)
	if reason, rejected := rejection(err); rejected {
		outcome.AddFailure(bank.Failure{AccountID: account.AccountID, Reason: reason})
		return outcome, workflow.ExecuteActivity(ctx, "RecordFailure", FailureInput{Account: account, Reason: reason}).Get(ctx, nil)
	}
	outcome.AddCredit(interest)
	return outcome, err
}
