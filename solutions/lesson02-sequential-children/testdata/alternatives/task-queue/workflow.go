// Package children is lesson 2: a batch that pays interest with one child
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

// defaultItemsPerExecution ends a run a little before the server would suggest it.
const defaultItemsPerExecution = 400

// BatchInput is all that one run of the batch knows.
type BatchInput struct {
	Period   string         // such as "2027-01"
	Accounts []bank.Account // the accounts that are left, in order

	// ItemsPerExecutionLimit is the most accounts that one run takes. 0 means a default.
	ItemsPerExecutionLimit int

	// Children is the most accounts that are worked on at once. 0 means one.
	Children int

	bank.Limits

	// One run passes these to the next. Leave them empty when you start a batch.
	Result    bank.Result
	Later     []Task   `json:",omitempty"` // accounts to try again, after Accounts
	Witnesses []string `json:",omitempty"` // the accounts that were paid last
	Trouble   Trouble  `json:",omitzero"`
}

func (in BatchInput) check() error {
	// The period is part of every idempotency key, so there must be only one way to write each
	// month.
	if err := bank.CheckPeriod(in.Period); err != nil {
		return err
	}
	if in.ItemsPerExecutionLimit < 0 {
		return errors.New("the ItemsPerExecutionLimit is negative")
	}
	if in.Children < 0 {
		return errors.New("the number of Children is negative")
	}
	return in.CheckLimits()
}

// InterestAccrualBatch pays a period's interest on each account, input.Children at a time.
func InterestAccrualBatch(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.check(); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}
	input.Accounts = bank.Distinct(input.Accounts)

	b := &batch{BatchInput: input}
	b.run(withActivityOptions(ctx, input.Limits))
	switch {
	case ctx.Err() != nil:
		return bank.Result{}, ctx.Err()
	case b.err != nil:
		return bank.Result{}, fmt.Errorf("the batch stopped with %s: %w", b.Result.Summary(), b.err)
	case b.left() > 0:
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatch, b.BatchInput)
	}
	return b.Result, b.Result.Check()
}

// batch is the state of one run. Its BatchInput is kept up to date, to be the next run's input.
type batch struct {
	BatchInput
	taken int     // tries that this run has begun
	open  []*slot // tries that have not ended
	err   error   // why the batch gives up
}

func (b *batch) left() int { return len(b.Accounts) + len(b.Later) }

// full reports whether this run must take no more accounts.
func (b *batch) full(ctx workflow.Context) bool {
	return b.taken >= cmp.Or(b.ItemsPerExecutionLimit, defaultItemsPerExecution) ||
		b.taken > 0 && workflow.GetInfo(ctx).GetContinueAsNewSuggested()
}

// take removes the next account from the lists.
func (b *batch) take() (task Task) {
	b.taken++
	if len(b.Accounts) > 0 {
		task.AccountID, b.Accounts = b.Accounts[0].ID, b.Accounts[1:]
	} else {
		task, b.Later = b.Later[0], b.Later[1:]
	}
	return task
}
