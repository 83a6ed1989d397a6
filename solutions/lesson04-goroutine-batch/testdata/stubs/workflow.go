// Package pool is lesson 4: one activity works through a whole batch with a
// pool of goroutines, and sends a checkpoint in its heartbeats.
package pool

import (
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// DefaultConcurrency is how many accounts are in flight unless the input says otherwise.
const DefaultConcurrency = 100

// BatchInput is the input of the workflow, and of its activity.
type BatchInput struct {
	Period      string
	Accounts    []bank.Account // in any order
	Concurrency int            // 0 means DefaultConcurrency
}

// InterestAccrualBatchGoroutines pays a period's interest on the accounts.
func InterestAccrualBatchGoroutines(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	// The period is part of every idempotency key, so there must be only one way to write each
	// month.
	if err := bank.CheckPeriod(input.Period); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}

	// One activity does everything, so only its options protect the batch.
	//
	// TODO (step 1): run Activities.ProcessInterestAccrualBatch once, with the input
	// as it is, and return its result. Give it 30 minutes for each attempt, a heartbeat
	// timeout of 30 seconds, and 3 attempts.
	//
	// TODO (step 10): a cancelled batch must end as Canceled, when its pool has stopped.
	//
	// TODO (step 13): deployments and outages use up attempts. Embed bank.Limits in
	// BatchInput, and go on trying until the deadline.
	return bank.Result{}, todo.NotWritten("InterestAccrualBatchGoroutines")
}
