package children

import (
	"context"

	"temporallab/lab/bank"
)

// CreditInput is an account, and the interest to pay into it.
type CreditInput struct {
	Account AccountInput
	Amount  bank.Cents
}

// CreditInterest pays an account's interest. It pays only once, even if it is called many times.
func (a *Activities) CreditInterest(ctx context.Context, in CreditInput) error {
	defer bank.ShortenPanic() // the text of a panic is stored in the history

	return classify(a.Bank.Credit(ctx, bank.Credit{
		IdempotencyKey: bank.CreditKey(in.Account.Period, in.Account.AccountID),
		Period:         in.Account.Period,
		AccountID:      in.Account.AccountID,
		Amount:         in.Amount,
	}))
}
