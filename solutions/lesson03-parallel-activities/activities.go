package parallel

import (
	"context"
	"errors"
	"fmt"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

// RejectedErrorType is the type of the ApplicationError for an account that the
// bank rejected, and that has been filed. An error reaches the workflow as data,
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
	interest, err := bank.Accrue(ctx, a.Bank, input.Period, input.Account.ID)
	if !errors.Is(err, bank.ErrRejected) {
		return interest, err // paid, or worth another attempt
	}

	// Filed from here, a rejection costs no second activity. If the filing
	// fails, the next attempt is rejected again and files again.
	failure := bank.Failure{AccountID: input.Account.ID, Reason: err.Error()}
	if err := a.Bank.RecordFailure(ctx, input.Period, failure); err != nil {
		return 0, fmt.Errorf("file the rejection: %w", err)
	}
	return 0, temporal.NewNonRetryableApplicationError(failure.Reason, RejectedErrorType, nil)
}
