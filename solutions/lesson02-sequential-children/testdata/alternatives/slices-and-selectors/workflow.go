// Package children works through a shrinking queue, leaves the default length
// of a run to the server, and keeps a second list for later.
package children

import (
	"cmp"
	"errors"
	"fmt"

	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// BatchInput is all that one run of the batch knows.
type BatchInput struct {
	Period                 string
	Accounts               []bank.Account
	ItemsPerExecutionLimit int
	bank.Limits
	Totals  bank.Result
	Trouble Trouble
	Later   []bank.Account // a second list, of accounts whose child failed
}

// InterestAccrualBatch accrues a period's interest on each account in turn.
func InterestAccrualBatch(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if bank.CheckPeriod(input.Period) != nil || input.ItemsPerExecutionLimit < 0 {
		return bank.Result{}, errors.New("the period or the limit is wrong")
	}
	ctx = withActivityOptions(ctx, input.Limits)
	for taken := 1; len(input.Accounts) > 0; taken++ {
		account := AccountInput{Period: input.Period, AccountID: input.Accounts[0].ID, Limits: input.Limits}
		outcome, err := accrue(ctx, account, &input.Trouble)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return bank.Result{}, fmt.Errorf("%s: %w", input.Totals.Summary(), err)
		}
		if input.Totals.Merge(outcome); outcome.Total() == 0 {
			input.Later = append(input.Later, input.Accounts[0])
		} else {
			input.Trouble.passed(account)
		}
		if input.Accounts = input.Accounts[1:]; len(input.Accounts) == 0 {
			input.Accounts, input.Later = input.Later, nil
		}

		full := taken == input.ItemsPerExecutionLimit || workflow.GetInfo(ctx).GetContinueAsNewSuggested()
		if full && len(input.Accounts) > 0 {
			return bank.Result{}, workflow.NewContinueAsNewError(ctx, "InterestAccrualBatch", input)
		}
	}
	return input.Totals, input.Totals.Check()
}
