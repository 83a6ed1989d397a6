package parallel

import (
	"context"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// RejectedErrorType is the type of the ApplicationError for an account that the
// bank rejected, and that has been recorded. An error reaches the workflow as data,
// so errors.Is cannot find bank.ErrRejected there. Its type survives the trip.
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
	// bank.Accrue does the sum and pays it, once however often it is called. Of
	// its errors, only bank.ErrRejected says anything about the account.
	//
	// TODO (step 1): call bank.Accrue. Record a rejection with a.Bank.RecordFailure,
	// then return its text in a non-retryable error of the type RejectedErrorType.
	// Return any other error, RecordFailure's included, so that Temporal retries it.
	//
	// TODO (step 11): never record a failure for an account that the bank has paid.
	//
	// TODO (step 12): give up a call that does not answer, and heartbeat meanwhile.
	//
	// TODO (step 13): set aside an account that never works. If no account does, fail the batch.
	return 0, todo.NotWritten("ProcessAccountInterest")
}
