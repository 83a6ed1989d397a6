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
	Children               int
	bank.Limits
	Totals  bank.Result
	Trouble Trouble
	Later   []bank.Account // a second list, of accounts whose child failed
}

// InterestAccrualBatch accrues a period's interest on each account in turn.
func InterestAccrualBatch(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if bank.CheckPeriod(input.Period) != nil || input.CheckLimits() != nil || input.ItemsPerExecutionLimit < 0 || input.Children < 0 {
		return bank.Result{}, errors.New("the period or the limit is wrong")
	}
	ctx = withActivityOptions(ctx, input.Limits)
	window := openWindow(ctx, input.Children)
	var fatal error
	needs := func() int { return 1 + (window.size-1)*min(input.Trouble.Strikes[input.Accounts[0].ID], 1) }
	for taken, full := 1, false; !full && fatal == nil && ctx.Err() == nil && len(input.Accounts) > 0; taken++ {
		next, places := input.Accounts[0], needs()
		input.Accounts = input.Accounts[1:]
		window.start(ctx, next.ID, places, func(ctx workflow.Context) {
			account := AccountInput{Period: input.Period, AccountID: next.ID, Limits: input.Limits}
			outcome, err := accrue(ctx, window.untilClosing, account, &input.Trouble)
			fatal = cmp.Or(fatal, err)
			if input.Totals.Merge(outcome); outcome.Total() == 0 {
				input.Later = append(input.Later, next)
			} else {
				input.Trouble.passed(account)
			}
		})
		_ = workflow.Await(ctx, func() bool {
			if len(input.Accounts) == 0 {
				input.Accounts, input.Later = input.Later, nil
			}
			return window.isEmpty() || fatal != nil || (len(input.Accounts) > 0 && window.hasRoom(needs()))
		})
		full = taken == input.ItemsPerExecutionLimit || workflow.GetInfo(ctx).GetContinueAsNewSuggested()
	}
	window.close(ctx, func() bool {
		return len(input.Accounts)+len(input.Later)+len(window.places) > len(input.Trouble.Postponed)
	}, func() bool { return fatal != nil })

	if err := cmp.Or(ctx.Err(), fatal); err != nil {
		return bank.Result{}, fmt.Errorf("%s: %w", input.Totals.Summary(), err)
	}
	if input.Accounts, input.Later = append(input.Accounts, input.Later...), nil; len(input.Accounts) > 0 {
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, "InterestAccrualBatch", input)
	}
	return input.Totals, input.Totals.Check()
}
