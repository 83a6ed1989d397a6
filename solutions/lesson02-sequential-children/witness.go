package children

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/heartbeat"
)

// These two activities are for a parent whose child has failed.

// WitnessInput is an account whose child failed, and others to compare it with.
type WitnessInput struct {
	Account        AccountInput
	Witnesses      []string // a few accounts that are paid; empty if there is none yet
	FailedActivity string   // its name, from ActivityError.ActivityType
}

// TryWitness makes the call that failed for other accounts, and returns nil if the
// bank answers it for any. They are paid already, so this only repeats a call.
func (a *Activities) TryWitness(ctx context.Context, in WitnessInput) (err error) {
	defer bank.ShortenPanic()
	if len(in.Witnesses) == 0 {
		return a.tryAnyProfile(ctx, in)
	}
	for _, i := range rand.Perm(len(in.Witnesses)) {
		if err = unanswered(a.repeat(ctx, in.FailedActivity, in.Account.Period, in.Witnesses[i])); err == nil {
			break
		}
	}
	return err
}

func (a *Activities) repeat(ctx context.Context, activity, period, id string) (err error) {
	switch activity {
	case "LoadProfile":
		_, err = a.Bank.LoadProfile(ctx, period, id)
	case "Balance":
		_, err = a.Bank.Balance(ctx, period, id)
	case "Rate":
		_, err = a.Bank.Rate(ctx, period, id)
	case "LinkedProducts":
		_, err = a.Bank.LinkedProducts(ctx, period, id)
	case "ProductBalance":
		products, _ := a.Bank.LinkedProducts(ctx, period, id)
		if len(products) == 0 {
			return errors.New("the witness has no product to ask about")
		}
		_, err = a.Bank.ProductBalance(ctx, period, id, products[0])
	case "BonusRate":
		_, err = a.Bank.BonusRate(ctx, period, id, 0)
	case "CreditInterest":
		var sent bool
		if sent, err = bank.RepeatCredit(ctx, a.Bank, period, id); !sent {
			return errors.New("the witness has no credit to repeat")
		}
	case "UpdateLinkedProducts":
		err = a.Bank.UpdateLinkedProducts(ctx, period, id)
	case "SendStatement":
		err = a.Bank.SendStatement(ctx, period, id)
	default:
		err = errors.New("no witness can repeat the activity " + activity)
	}
	return err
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
	Stuck   bool // the bank did not reject it
	Limits  bank.Limits
}

// SetAside records the account as failed, unless the bank says that it is paid.
// It returns a Result of that one account, and heartbeats while it works.
func (a *Activities) SetAside(ctx context.Context, in SetAsideInput) (bank.Result, error) {
	defer heartbeat.Start(ctx)()
	teller := bank.Teller{Bank: bank.Guard(a.Bank, in.Limits.ForCall()), Period: in.Account.Period}
	cause := errors.New(in.Reason)
	if in.Stuck {
		cause = fmt.Errorf("%w: %s", bank.ErrStuck, in.Reason)
	}
	result, err := teller.SetAside(ctx, in.Account.AccountID, cause)
	if result.Credited > 0 {
		note := bank.Failure{AccountID: in.Account.AccountID, Reason: "paid, but perhaps no statement was sent: " + in.Reason}
		err = unanswered(teller.Bank.RecordFailure(ctx, in.Account.Period, note))
	}
	if err != nil && !errors.Is(err, bank.ErrUnavailable) && ctx.Err() == nil {
		return result, temporal.NewNonRetryableApplicationError(err.Error(), "BankBroken", nil)
	}
	return result, err
}
