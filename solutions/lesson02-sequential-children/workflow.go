// Package children is lesson 2: a batch that accrues interest with one child
// workflow per account, one after another.
package children

import (
	"cmp"
	"errors"
	"fmt"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// At 9 events a child, this stays below the 4,096 at which the server suggests a new run.
const defaultItemsPerExecution = 400

// BatchInput is all that one run of the batch knows.
type BatchInput struct {
	Period   string         // such as "2027-01"
	Accounts []bank.Account // those still to do, in order

	// ItemsPerExecutionLimit is the most accounts that one run takes. 0 means a default.
	ItemsPerExecutionLimit int

	bank.Limits

	// These come from the earlier runs. A caller leaves them empty.
	SoFar   bank.Result
	Trouble Trouble `json:",omitzero"`
}

// InterestAccrualBatch accrues a period's interest on each account in turn.
func InterestAccrualBatch(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.check(); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}
	ctx = withActivityOptions(ctx, input.Limits)
	limit := cmp.Or(input.ItemsPerExecutionLimit, defaultItemsPerExecution)
	input.Accounts = bank.Distinct(input.Accounts)

	for taken := 0; len(input.Accounts) > 0; taken++ {
		// Every run takes at least one account, so the batch is sure to move.
		if taken >= limit || (taken > 0 && workflow.GetInfo(ctx).GetContinueAsNewSuggested()) {
			// The last child may have succeeded despite a cancellation, and a new run would not know of it.
			if err := ctx.Err(); err != nil {
				return bank.Result{}, err
			}
			return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatch, input)
		}

		next := input.Accounts[0]
		input.Accounts = input.Accounts[1:]
		account := AccountInput{Period: input.Period, AccountID: next.ID, Limits: input.Limits}
		switch result, err := accrue(ctx, account, &input.Trouble); {
		case err != nil:
			return bank.Result{}, fmt.Errorf("stopped with %s, at account %s: %w", input.SoFar.Summary(), next.ID, err)
		case result.Total() == 0:
			input.Accounts = append(input.Accounts, next) // the others go first
		default:
			input.SoFar.Merge(result)
			input.Trouble.passed(account)
		}
	}
	return input.SoFar, input.SoFar.Check()
}

func (in BatchInput) check() error {
	if in.ItemsPerExecutionLimit < 0 {
		return errors.New("the ItemsPerExecutionLimit is negative")
	}
	return cmp.Or(bank.CheckPeriod(in.Period), in.Limits.Check())
}
