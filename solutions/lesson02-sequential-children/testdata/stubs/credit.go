package children

import (
	"context"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// CreditInput is an account, and the interest to pay into it.
type CreditInput struct {
	Account AccountInput
	Amount  bank.Cents
}

// CreditInterest pays an account's interest. It pays only once, even if it is called many times.
func (a *Activities) CreditInterest(ctx context.Context, in CreditInput) error {
	defer bank.ShortenPanic() // the text of a panic is stored in the history

	// The other activities, in activities.go, are already written. This one moves money.
	//
	// TODO (step 1): call a.Bank.Credit with an IdempotencyKey that names the
	// payment, as bank.CreditKey does. Pass its error through classify.
	return todo.NotWritten("CreditInterest")
}
