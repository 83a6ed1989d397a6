package parallel

import (
	"context"
	"errors"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/heartbeat"
)

// RejectedErrorType is the type of the ApplicationError for an account that was set
// aside and recorded. Its details are the bank.Failure. An error reaches the
// workflow as data, so errors.Is cannot find bank.ErrRejected there.
const RejectedErrorType = "AccountRejected"

// Activities holds what the activity needs.
type Activities struct {
	Bank bank.Bank

	pulse pulse
}

// AccountInput is one account's work. Keep it small: the history holds a copy
// for every account.
type AccountInput struct {
	Period    string
	Account   bank.Account
	Witnesses []string
	Spares    []string `json:",omitempty"`
	bank.Limits
}

// ProcessAccountInterest credits one account, and returns the interest paid.
func (a *Activities) ProcessAccountInterest(ctx context.Context, input AccountInput) (bank.Cents, error) {
	stopHeartbeats := heartbeat.Start(ctx) // a slow account must not look like a dead worker
	defer stopHeartbeats()
	teller := bank.Teller{
		Bank: bank.Guard(a.Bank, input.ForCall()), Period: input.Period,
		Witnesses: input.Witnesses, Spares: func() []string { return input.Spares },
	}
	attempt := int(activity.GetInfo(ctx).Attempt)

	interest, err := teller.Accrue(ctx, input.Account.ID, attempt)
	if errors.Is(err, bank.ErrRejected) || errors.Is(err, bank.ErrStuck) {
		// Done from here, this costs no second activity.
		var result bank.Result
		result, err = teller.SetAside(ctx, input.Account.ID, err)
		if err == nil && result.Credited == 0 {
			a.pulse.beat()
			failure := result.Failures[0]
			return 0, temporal.NewNonRetryableApplicationError(failure.Reason, RejectedErrorType, nil, failure)
		}
		interest = result.Interest // an earlier attempt paid it
	}

	switch {
	case err == nil:
		a.pulse.beat()
		return interest, nil
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case errors.Is(err, bank.ErrBroken):
		return 0, temporal.NewNonRetryableApplicationError(err.Error(), "BankBroken", nil)
	default:
		return 0, temporal.NewApplicationErrorWithOptions(err.Error(), "BankUnavailable",
			temporal.ApplicationErrorOptions{NextRetryDelay: a.pulse.retryDelay(attempt)})
	}
}
