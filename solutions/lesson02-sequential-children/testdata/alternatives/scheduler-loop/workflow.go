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

const defaultItemsPerExecution = 400

// BatchInput is all that one run of the batch knows.
type BatchInput struct {
	Period   string         // such as "2027-01"
	Accounts []bank.Account // those still to do, in order

	// ItemsPerExecutionLimit is the most accounts that one run takes. 0 means a default.
	// An account that is only opened again to wait for its approval does not count.
	ItemsPerExecutionLimit int

	// Children is the most accounts that are worked on at once. 0 means one.
	Children int

	bank.Limits

	// Earlier runs fill these in. Leave them empty when you start a batch.
	Done   bank.Result
	Notes  map[string]Note `json:",omitempty"` // by account ID; never ranged over
	Health Health
}

func (in BatchInput) check() error {
	if in.ItemsPerExecutionLimit < 0 {
		return errors.New("the ItemsPerExecutionLimit is negative")
	}
	if in.Children < 0 {
		return errors.New("the number of Children is negative")
	}
	// The period is part of every idempotency key, so each month must have one spelling.
	return cmp.Or(bank.CheckPeriod(in.Period), in.CheckLimits())
}

// InterestAccrualBatch accrues a period's interest on each account in turn.
func InterestAccrualBatch(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.check(); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}
	b := newBatch(ctx, input)
	b.run(ctx)

	switch {
	case ctx.Err() != nil: // a new run would not know of the cancellation
		return bank.Result{}, ctx.Err()
	case b.fatal != nil:
		text := fmt.Sprintf("the batch stopped with %s: %v", b.Done.Summary(), b.fatal)
		return bank.Result{}, temporal.NewNonRetryableApplicationError(text, "BatchStopped", nil)
	case len(b.Accounts) > 0:
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatch, b.BatchInput)
	}
	if err := b.Done.Check(); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), bankBroken, nil)
	}
	return b.Done, nil
}
