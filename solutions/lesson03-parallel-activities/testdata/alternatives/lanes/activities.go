package parallel

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/heartbeat"
)

// RejectedErrorType is the type of the ApplicationError for an account that was
// set aside, as rejected or as stuck. Its details hold a bank.Failure. An error
// reaches the workflow as data, so errors.Is cannot find bank.ErrRejected there.
// Its type survives the trip.
const RejectedErrorType = "AccountRejected"

const (
	brokenErrorType = "BankBroken"
	busyErrorType   = "BankBusy"
)

// Activities holds what this lesson's activity needs.
type Activities struct {
	Bank bank.Bank

	pulse pulse
}

// AccountInput is one account's work. Keep it small: the history holds a copy
// for every account.
type AccountInput struct {
	Period  string
	Account bank.Account
	bank.Limits

	// Witnesses and Spares tell a bad account from a bad bank. See bank.Teller.
	Witnesses []string `json:",omitempty"`
	Spares    []string `json:",omitempty"`
}

// ProcessAccountInterest credits one account, and returns the interest paid.
func (a *Activities) ProcessAccountInterest(ctx context.Context, input AccountInput) (bank.Cents, error) {
	stop := heartbeat.Start(ctx)
	defer stop()

	teller := bank.Teller{
		Bank:      bank.Guard(a.Bank, input.ForCall()),
		Period:    input.Period,
		Witnesses: input.Witnesses,
		Spares:    func() []string { return input.Spares },
	}
	interest, err := teller.Accrue(ctx, input.Account.ID, int(activity.GetInfo(ctx).Attempt))

	// SetAside may find that an earlier attempt paid the account after all.
	var aside bank.Result
	if errors.Is(err, bank.ErrRejected) || errors.Is(err, bank.ErrStuck) {
		aside, err = teller.SetAside(ctx, input.Account.ID, err)
		interest = aside.Interest
	}
	if err != nil {
		return 0, a.withRetryAdvice(err)
	}

	a.pulse.beat()
	if len(aside.Failures) > 0 {
		failure := aside.Failures[0]
		return 0, temporal.NewNonRetryableApplicationError(failure.Reason, RejectedErrorType, nil, failure)
	}
	return interest, nil
}

// withRetryAdvice tells Temporal when to try an unfinished account again: never,
// soon, or after the retry policy's growing delay.
func (a *Activities) withRetryAdvice(err error) error {
	switch {
	case errors.Is(err, bank.ErrBroken):
		return temporal.NewNonRetryableApplicationError(err.Error(), brokenErrorType, nil)
	case errors.Is(err, bank.ErrUnavailable) && a.pulse.alive():
		return temporal.NewApplicationErrorWithOptions(err.Error(), busyErrorType, temporal.ApplicationErrorOptions{
			// Jitter keeps the refused accounts from all coming back together.
			NextRetryDelay: time.Second/2 + rand.N(time.Second),
		})
	default:
		return err
	}
}
