package parallel

import (
	"context"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// RejectedErrorType is the type of the ApplicationError for an account that the
// bank rejected, and that has been recorded. An error reaches the workflow as data,
// so errors.Is cannot find bank.ErrRejected there. But the workflow still sees the error's type.
const RejectedErrorType = "AccountRejected"

// Activities holds what this lesson's activity needs.
type Activities struct {
	Bank bank.Bank
}

// AccountInput is one account's work. Keep it small: the history holds a copy
// for every account.
type AccountInput struct {
	Period  string
	Account bank.Account
}

// ProcessAccountInterest credits one account, and returns the interest paid.
func (a *Activities) ProcessAccountInterest(ctx context.Context, input AccountInput) (bank.Cents, error) {
	// bank.Accrue works out the interest and pays it. It pays only once, even if it is called many
	// times. Of its errors, only bank.ErrRejected says anything about the account.
	//
	// TODO (step 1): call bank.Accrue. Record a rejected account as failed with
	// a.Bank.RecordFailure. Then return the rejection's text in a non-retryable error of the type
	// RejectedErrorType. Return any other error, also one from RecordFailure, so that Temporal
	// retries the activity.
	//
	// TODO (step 11): never record a failure for an account that the bank has paid.
	//
	// TODO (step 12): stop waiting for a call that does not answer, and send heartbeats while you
	// wait.
	//
	// TODO (step 13): if one account never works, record it as failed. If no account works, fail
	// the batch.
	return 0, todo.NotWritten("ProcessAccountInterest")
}
