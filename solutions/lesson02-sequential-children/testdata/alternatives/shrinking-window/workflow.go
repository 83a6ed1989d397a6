// Package children is lesson 2: a batch that pays interest with one child
// workflow per account.
package children

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// BatchInput is all that one run of the batch knows.
type BatchInput struct {
	Period   string         // such as "2027-01"
	Accounts []bank.Account // the accounts that are left, in order

	// ItemsPerExecutionLimit is the most accounts that one run takes. 0 means a default.
	ItemsPerExecutionLimit int

	// Children is the most accounts that are worked on at once. 0 means one.
	Children int

	bank.Limits

	// Progress comes from the earlier runs. Leave it empty when you start a batch.
	Progress
}

// Progress is what one run passes on to the next.
type Progress struct {
	Done      bank.Result
	IdleSince time.Time       // the Deadline counts from here
	Witnesses []string        // a few accounts that are paid
	Bugs      int             // panics and unknown errors since the bank last worked
	Notes     map[string]Note // by account ID; never range over it in a workflow
}

const defaultItemsPerExecution = 400

// batch is one run. Its input is kept up to date, and becomes the input of the next run.
type batch struct {
	BatchInput

	open    []*turn
	started int   // turns in this run
	window  int   // at most Children; it shrinks while children fail
	err     error // why the batch must fail
}

// InterestAccrualBatch pays a period's interest on each account, up to Children at a time.
func InterestAccrualBatch(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	// The period is part of every idempotency key, so there must be only one way to write each
	// month.
	if err := bank.CheckPeriod(input.Period); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}
	if input.ItemsPerExecutionLimit < 0 {
		return bank.Result{}, temporal.NewNonRetryableApplicationError("the ItemsPerExecutionLimit is negative", "InvalidInput", nil)
	}

	if input.Children < 0 {
		return bank.Result{}, temporal.NewNonRetryableApplicationError("the number of Children is negative", "InvalidInput", nil)
	}
	if err := input.CheckLimits(); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}
	ctx = withActivityOptions(ctx, input.Limits)
	b := &batch{BatchInput: input, window: max(input.Children, 1)}
	b.Accounts = bank.Distinct(b.Accounts)
	if b.IdleSince.IsZero() {
		b.IdleSince = workflow.Now(ctx)
	}
	if b.Notes == nil {
		b.Notes = map[string]Note{}
	}
	if err := b.run(ctx); err != nil {
		return bank.Result{}, err
	}
	if len(b.Accounts) > 0 {
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatch, b.BatchInput)
	}
	return b.Done, b.Done.Check()
}
