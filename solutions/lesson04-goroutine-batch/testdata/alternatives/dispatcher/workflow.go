// Package pool is lesson 4: one activity works through a whole batch with a
// pool of goroutines, and sends a checkpoint in its heartbeats.
package pool

import (
	"errors"
	"fmt"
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
	Rate        float64        // accounts a second; 0 means no limit
	bank.Limits
}

func (in BatchInput) check() error {
	if in.Concurrency < 0 {
		return fmt.Errorf("the Concurrency must not be negative, but is %d", in.Concurrency)
	}
	if in.Rate < 0 {
		return fmt.Errorf("the Rate must not be negative, but is %v", in.Rate)
	}
	// The period is part of every idempotency key, so there must be only one way to write each
	// month.
	return errors.Join(bank.CheckPeriod(in.Period), in.CheckLimits())
}

// InterestAccrualBatchGoroutines pays a period's interest on the accounts.
func InterestAccrualBatchGoroutines(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.check(); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}

	// One activity does everything, so only its options protect the batch.
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout:    input.ForAttempt(),
		ScheduleToCloseTimeout: input.ForAllAttempts(),
		HeartbeatTimeout:       30 * time.Second,
		WaitForCancellation:    true, // stay open until the pool has stopped paying
		// Every stop and crash uses an attempt, so only time limits the retries.
		RetryPolicy: &temporal.RetryPolicy{MaximumInterval: 10 * time.Second},
	})
	var activities *Activities
	var result bank.Result
	err := workflow.ExecuteActivity(ctx, activities.ProcessInterestAccrualBatch, input).Get(ctx, &result)
	if err != nil && ctx.Err() != nil {
		// An attempt that fails after a cancellation would end the workflow as Failed.
		return bank.Result{}, ctx.Err()
	}
	return result, withSummary(err)
}
