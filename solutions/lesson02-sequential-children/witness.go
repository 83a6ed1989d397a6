package children

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/heartbeat"
)

// These two activities are for a parent whose child has failed.

// WitnessInput is an account whose child failed, and another to compare it with.
type WitnessInput struct {
	Account        AccountInput
	Witness        string // an account that is paid; empty if there is none yet
	FailedActivity string // its name, from ActivityError.ActivityType
}

// TryWitness makes the call that failed for another account, and returns nil if
// the bank answers it. The witness is paid already, so this only repeats a call.
func (a *Activities) TryWitness(ctx context.Context, in WitnessInput) (err error) {
	if in.Witness == "" {
		return a.tryAnyProfile(ctx, in)
	}
	switch period, id := in.Account.Period, in.Witness; in.FailedActivity {
	case "LoadProfile":
		_, err = a.Bank.LoadProfile(ctx, period, id)
	case "Balance":
		_, err = a.Bank.Balance(ctx, period, id)
	case "Rate":
		_, err = a.Bank.Rate(ctx, period, id)
	case "LinkedProducts", "ProductBalance":
		_, err = a.Bank.LinkedProducts(ctx, period, id)
	case "BonusRate":
		_, err = a.Bank.BonusRate(ctx, period, id, 0)
	case "CreditInterest":
		_, err = bank.Accrue(ctx, a.Bank, period, id)
	case "UpdateLinkedProducts":
		err = a.Bank.UpdateLinkedProducts(ctx, period, id)
	case "SendStatement":
		err = a.Bank.SendStatement(ctx, period, id)
	default:
		return errors.New("no witness can speak for the activity " + in.FailedActivity)
	}
	return unanswered(err)
}

// tryAnyProfile needs no paid account, but can speak only for a child's first call.
func (a *Activities) tryAnyProfile(ctx context.Context, in WitnessInput) error {
	if in.FailedActivity != "LoadProfile" {
		return errors.New("no account is paid yet")
	}
	page, err := a.Bank.ListAccounts(ctx, "", 1000)
	others := slices.DeleteFunc(page, func(other bank.Account) bool { return other.ID == in.Account.AccountID })
	if len(others) == 0 {
		return cmp.Or(bank.Classify(err), errors.New("the bank lists no other account"))
	}
	_, err = a.Bank.LoadProfile(ctx, in.Account.Period, others[rand.IntN(len(others))].ID)
	return unanswered(err)
}

// unanswered returns nil for a rejection too, since only a bank that works can send one.
func unanswered(err error) error {
	if errors.Is(err, bank.ErrRejected) {
		return nil
	}
	return bank.Classify(err)
}

// SetAsideInput is an account that was rejected or is stuck.
type SetAsideInput struct {
	Account AccountInput
	Reason  string
	Limits  bank.Limits
}

// SetAside records the account as failed, unless the bank says that it is paid.
// It returns a Result of that one account, and heartbeats while it works.
func (a *Activities) SetAside(ctx context.Context, in SetAsideInput) (bank.Result, error) {
	defer heartbeat.Start(ctx)()
	teller := bank.Teller{Bank: bank.Guard(a.Bank, in.Limits.ForCall()), Period: in.Account.Period}
	result, err := teller.SetAside(ctx, in.Account.AccountID, in.Reason)
	if result.Credited > 0 {
		note := bank.Failure{AccountID: in.Account.AccountID, Reason: "paid, but perhaps no statement was sent: " + in.Reason}
		err = teller.Bank.RecordFailure(ctx, in.Account.Period, note)
	}
	if err != nil && !errors.Is(err, bank.ErrUnavailable) && ctx.Err() == nil {
		return result, temporal.NewNonRetryableApplicationError(err.Error(), "BankBroken", nil)
	}
	return result, err
}
