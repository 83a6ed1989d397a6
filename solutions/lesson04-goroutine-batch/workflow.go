// Package pool is lesson 4: one activity works through a whole batch with a
// pool of goroutines, and heartbeats a checkpoint.
package pool

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// DefaultConcurrency is how many accounts are in flight unless the input says otherwise.
const DefaultConcurrency = 100

// BatchInput is the input of the workflow, and of its activity.
type BatchInput struct {
	Period      string
	Accounts    []bank.Account // in any order
	Concurrency int            // 0 means DefaultConcurrency
}

// InterestAccrualBatchGoroutines accrues a period's interest on the accounts.
func InterestAccrualBatchGoroutines(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	// The period is part of every idempotency key: without it, next month's credits would pass for repeats.
	if input.Period == "" {
		return bank.Result{}, temporal.NewNonRetryableApplicationError("Period is empty", "InvalidInput", nil)
	}

	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 30 * time.Minute,
		// Without this, a dead worker would go unnoticed for the whole 30 minutes.
		HeartbeatTimeout: time.Minute,
		RetryPolicy:      &temporal.RetryPolicy{MaximumAttempts: 3},
		// A cancelled workflow closes only when the pool has stopped paying, or has timed out.
		WaitForCancellation: true,
	})
	var activities *Activities
	var result bank.Result
	err := workflow.ExecuteActivity(ctx, activities.ProcessInterestAccrualBatch, input).Get(ctx, &result)
	if err != nil && ctx.Err() != nil {
		// An attempt that fails after the request is not retried. The batch was still cancelled.
		return bank.Result{}, ctx.Err()
	}
	return result, err
}
