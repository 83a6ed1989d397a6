// Package children is lesson 2: a batch that pays interest with one child
// workflow per account, one after another.
package children

import (
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// BatchInput is all that one run of the batch knows.
type BatchInput struct {
	Period   string         // such as "2027-01"
	Accounts []bank.Account // the accounts that are left, in order

	// ItemsPerExecutionLimit is the most accounts that one run takes. 0 means a default.
	ItemsPerExecutionLimit int

	// TODO (step 8): add an exported field for the result of the earlier runs.
}

// InterestAccrualBatch pays a period's interest on each account, one after another.
func InterestAccrualBatch(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	// The period is part of every idempotency key, so there must be only one way to write each
	// month.
	if err := bank.CheckPeriod(input.Period); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}
	if input.ItemsPerExecutionLimit < 0 {
		return bank.Result{}, temporal.NewNonRetryableApplicationError("the ItemsPerExecutionLimit is negative", "InvalidInput", nil)
	}

	// TODO (step 3): for each account in turn, run InterestAccrualAccount with
	// workflow.ExecuteChildWorkflow, wait for it, and count it with Result.AddCredit.
	//
	// TODO (step 4): if rejection says that the account was rejected, run RecordFailure, count the
	// account with Result.AddFailure and go on. Any other error ends the batch.
	//
	// TODO (step 7): a second batch must run only the accounts that did not complete.
	//
	// TODO (step 8): keep each run short, and still return the totals of the whole batch.
	//
	// TODO (step 9): a rejected account may have been paid.
	//
	// TODO (step 10): a cancellation must end the batch, and must reach its child.
	//
	// TODO (step 13): an outage must not end the batch before its deadline.
	return bank.Result{}, todo.NotWritten("InterestAccrualBatch")
}
