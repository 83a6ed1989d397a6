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

// CreditInterest pays an account's interest, once however often it is called.
func (a *Activities) CreditInterest(ctx context.Context, in CreditInput) error {
	defer bank.ShortenPanic()
	return classify(a.Bank.Credit(ctx, bank.Credit{
		// The key names the payment, so that every retry and rerun shares it.
		IdempotencyKey: bank.CreditKey(in.Account.Period, in.Account.AccountID),
		Period:         in.Account.Period,
		AccountID:      in.Account.AccountID,
		Amount:         in.Amount,
	}))
}
