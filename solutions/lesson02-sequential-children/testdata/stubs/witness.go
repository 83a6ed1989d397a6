package children

import (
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

// WitnessInput is an account whose child failed, and other accounts to compare it with.
type WitnessInput struct {
	Account        AccountInput
	Witnesses      []string // a few accounts that are paid; empty if there is none yet
	FailedActivity string   // its name, from ActivityError.ActivityType
}

// TryWitness takes the call that failed, and makes it for other accounts. It returns nil if the
// bank answers for any of them. It only reads, or repeats a call for an account that is paid.
func (a *Activities) TryWitness(ctx context.Context, in WitnessInput) error {
	defer bank.ShortenPanic()
	err := a.ask(ctx, in, in.Witnesses)
	noneIsUseful := len(in.Witnesses) == 0 || in.FailedActivity == "ProductBalance" // they may have no product
	if err != nil && noneIsUseful && safeForAnyAccount(in.FailedActivity) {
		err = a.ask(ctx, in, a.strangers(ctx, in.Account.AccountID))
	}
	return err
}

func (a *Activities) ask(ctx context.Context, in WitnessInput, witnesses []string) (err error) {
	if len(witnesses) == 0 {
		return errors.New("there is no witness")
	}
	for _, i := range rand.Perm(len(witnesses)) {
		answer := bank.Classify(a.repeat(ctx, in.FailedActivity, in.Account.Period, witnesses[i]))
		if answer == nil {
			return nil
		}
		// A bank may reject an account before it does the work that is failing. So rejections count only if all get one.
		if !errors.Is(answer, bank.ErrRejected) {
			err = answer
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

// safeForAnyAccount reports whether repeat changes nothing, even for an account that is not paid.
func safeForAnyAccount(activity string) bool {
	return activity != "UpdateLinkedProducts" && activity != "SendStatement"
}

// strangers returns a few other accounts from the bank's list, and different ones each time.
func (a *Activities) strangers(ctx context.Context, accountID string) []string {
	const few = 4
	page, _ := a.Bank.ListAccounts(ctx, "", 1000) // without it there are only fewer witnesses
	others := slices.DeleteFunc(page, func(other bank.Account) bool { return other.ID == accountID })
	return bank.RandomIDs(others, few)
}

// SetAsideInput is an account that was rejected or is stuck.
type SetAsideInput struct {
	Account AccountInput
	Reason  string
	Stuck   bool // the bank did not reject it
	Limits  bank.Limits
}

// SetAside records the account as failed, unless the bank says that it is paid.
// It returns a Result of that one account, and sends heartbeats while it works.
func (a *Activities) SetAside(ctx context.Context, in SetAsideInput) (bank.Result, error) {
	defer heartbeat.Start(ctx)()
	teller := bank.Teller{Bank: bank.Guard(a.Bank, in.Limits.ForCall()), Period: in.Account.Period}
	cause := errors.New(in.Reason)
	if in.Stuck {
		cause = fmt.Errorf("%w: %s", bank.ErrStuck, in.Reason)
	}
	result, err := teller.SetAside(ctx, in.Account.AccountID, cause)
	if result.Credited > 0 {
		note := bank.Failure{AccountID: in.Account.AccountID, Reason: "paid, but perhaps no statement was sent: " + in.Reason, Stuck: in.Stuck}
		var recorded bool
		if recorded, err = teller.Record(ctx, note); !recorded {
			result.Unrecorded++
		}
	}
	if err != nil && !errors.Is(err, bank.ErrUnavailable) && ctx.Err() == nil {
		return result, temporal.NewNonRetryableApplicationError(err.Error(), "BankBroken", nil)
	}
	return result, err
}
