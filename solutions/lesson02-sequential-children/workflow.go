// Package children is a batch that accrues interest with one child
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

	// Children is the most accounts that are worked on at once. 0 means one.
	Children int `json:",omitempty"`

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

	r := &run{BatchInput: input, window: openWindow(ctx, input.Children)}
	for taken := 0; r.awaitTurn(ctx); taken++ {
		// Every run takes at least one account, so the batch is sure to move.
		if taken >= limit || (taken > 0 && workflow.GetInfo(ctx).GetContinueAsNewSuggested()) {
			break
		}
		r.startNext(ctx)
	}
	// A new run is not the parent of this run's children, so they must all end first.
	r.window.close(ctx, r.othersAreLeft, r.stopped)

	switch {
	case r.stopped():
		return bank.Result{}, fmt.Errorf("stopped with %s, %w", r.SoFar.Summary(), r.fatal)
	case len(r.Accounts) == 0:
		return r.SoFar, r.SoFar.Check()
	case ctx.Err() != nil:
		// The last child may have succeeded despite a cancellation, and a new run would not know of it.
		return bank.Result{}, ctx.Err()
	}
	return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatch, r.BatchInput)
}

// run is the state that one run's goroutines share. They take turns, so it needs no lock.
type run struct {
	BatchInput
	window *window
	fatal  error // the first error that ends the batch
}

func (r *run) stopped() bool { return r.fatal != nil }

// othersAreLeft reports whether any account has not been postponed yet. If none is, the run
// waits for its children: accounts that all wait would otherwise go round for ever.
func (r *run) othersAreLeft() bool {
	return len(r.Accounts)+len(r.window.places) > len(r.Trouble.Postponed)
}

// awaitTurn waits until the next account may start, and reports false if none will.
func (r *run) awaitTurn(ctx workflow.Context) bool {
	err := workflow.Await(ctx, func() bool {
		if len(r.Accounts) == 0 {
			return r.stopped() || r.window.isEmpty() // a child that fails puts its account back
		}
		return r.stopped() || r.window.hasRoom(r.placesFor(r.Accounts[0]))
	})
	return err == nil && ctx.Err() == nil && !r.stopped() && len(r.Accounts) > 0
}

// placesFor lets an account that looks stuck run alone: the bank may only have been too busy.
func (r *run) placesFor(account bank.Account) int {
	if r.Trouble.Strikes[account.ID] > 0 {
		return r.window.size
	}
	return 1
}

func (r *run) startNext(ctx workflow.Context) {
	next := r.Accounts[0]
	r.Accounts = r.Accounts[1:]
	account := AccountInput{Period: r.Period, AccountID: next.ID, Limits: r.Limits}

	r.window.start(ctx, next.ID, r.placesFor(next), func(ctx workflow.Context) {
		switch result, err := accrue(ctx, r.window.untilClosing, account, &r.Trouble); {
		case err != nil:
			r.fatal = cmp.Or(r.fatal, fmt.Errorf("at account %s: %w", next.ID, err))
		case result.Total() == 0:
			r.Accounts = append(r.Accounts, next) // the others go first
		default:
			r.SoFar.Merge(result)
			r.Trouble.passed(account)
		}
	})
}

func (in BatchInput) check() error {
	if in.ItemsPerExecutionLimit < 0 {
		return errors.New("the ItemsPerExecutionLimit is negative")
	}
	if in.Children < 0 || in.Children > MaxChildren {
		return fmt.Errorf("the number of Children is %d, and must be from 0 to %d", in.Children, MaxChildren)
	}
	return cmp.Or(bank.CheckPeriod(in.Period), in.CheckLimits())
}
