// Package bank is the outside world of an interest batch: what its activities
// call, the result that every batch returns, and helpers for the days on which
// the bank has trouble. In production, implement Bank over
// your own service.
package bank

import (
	"context"
	"errors"
)

// Cents is an amount of money. It is never a float.
type Cents int64

// Account names one account. A user may have several.
type Account struct {
	ID             string `json:"id"`
	UserID         string `json:"userId"`
	AccountGroupID string `json:"accountGroupId"`
}

// The bank's errors wrap one of these. Test for them with errors.Is.
var (
	// ErrRejected means that the account is frozen, closed or unknown. Asking
	// again gets the same answer.
	ErrRejected = errors.New("account rejected")

	// ErrUnavailable means that the call timed out or the bank is down. It says
	// nothing about the account, nor whether the call took effect.
	ErrUnavailable = errors.New("bank unavailable")
)

// Credit is an order to pay interest into an account.
type Credit struct {
	// IdempotencyKey makes the order safe to repeat: the bank acknowledges a key
	// that it has seen before, and pays nothing. An empty key is always paid.
	IdempotencyKey string
	Period         string // such as "2027-01"
	AccountID      string
	Amount         Cents // may be 0: the bank still needs the credit, to close the account's period
}

// Bank is what a batch needs. It is safe for concurrent use, and every call
// returns when its context is done.
type Bank interface {
	// ListAccounts returns up to limit open accounts whose IDs come after
	// afterID, in any order that the bank always keeps to. An empty afterID
	// starts at the first. It may leave out accounts that are already paid.
	ListAccounts(ctx context.Context, afterID string, limit int) ([]Account, error)

	// InterestDue works out an account's interest for a period. It is the slow call.
	InterestDue(ctx context.Context, period, accountID string) (Cents, error)

	// Credit pays interest. While the bank can pay nobody it returns
	// ErrUnavailable, also for a key that it has seen before. If the account was
	// frozen after the key was paid, it may acknowledge the key or reject it.
	Credit(ctx context.Context, credit Credit) error

	// Paid says whether a credit with this key was paid, and how much it was. It
	// answers also for an account that has been frozen or closed since.
	Paid(ctx context.Context, idempotencyKey string) (amount Cents, paid bool, err error)

	// RecordFailure records an account for somebody to look at. Recording it
	// again for the same period changes nothing.
	RecordFailure(ctx context.Context, period string, failure Failure) error
}

// CreditKey is the idempotency key of an account's interest for a period. It
// names the payment and not the attempt, so every retry and rerun shares it.
func CreditKey(period, accountID string) string {
	return "interest/" + period + "/" + accountID
}

// Accrue works out one account's interest and credits it. However often it is
// called for a period and an account, the account is paid once.
func Accrue(ctx context.Context, b Bank, period, accountID string) (Cents, error) {
	interest, err := b.InterestDue(ctx, period, accountID)
	if err != nil {
		return 0, err
	}
	if err := b.Credit(ctx, newCredit(period, accountID, interest)); err != nil {
		return 0, err
	}
	return interest, nil
}

// RepeatCredit sends a credit that was paid once more, which its key makes harmless.
// If the account is not paid, it sends nothing and reports false.
func RepeatCredit(ctx context.Context, b Bank, period, accountID string) (sent bool, err error) {
	amount, paid, err := b.Paid(ctx, CreditKey(period, accountID))
	if err != nil || !paid {
		return false, err
	}
	return true, b.Credit(ctx, newCredit(period, accountID, amount))
}

func newCredit(period, accountID string, amount Cents) Credit {
	return Credit{IdempotencyKey: CreditKey(period, accountID), Period: period, AccountID: accountID, Amount: amount}
}
