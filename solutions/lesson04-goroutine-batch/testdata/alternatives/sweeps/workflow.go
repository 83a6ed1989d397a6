// Package pool is lesson 4: one activity works through a whole batch with a
// pool of goroutines, and heartbeats a checkpoint.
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
	if in.Concurrency < 0 || in.Rate < 0 {
		return fmt.Errorf("the Concurrency (%d) and the Rate (%v) must not be negative", in.Concurrency, in.Rate)
	}
	// The period is part of every idempotency key, so each month must have one spelling.
	return errors.Join(bank.CheckPeriod(in.Period), in.CheckLimits())
}

// InterestAccrualBatchGoroutines accrues a period's interest on the accounts.
func InterestAccrualBatchGoroutines(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.check(); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}

	// Deployments and outages use up attempts, so time limits the retries, and not a count.
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout:    input.ForAttempt(),
		ScheduleToCloseTimeout: input.ForAllAttempts(),
		HeartbeatTimeout:       30 * time.Second,
		RetryPolicy:            &temporal.RetryPolicy{MaximumInterval: 10 * time.Second},
		WaitForCancellation:    true,
	})

	var activities *Activities // a nil pointer is enough to name the method
	var result bank.Result
	err := workflow.ExecuteActivity(ctx, activities.ProcessInterestAccrualBatch, input).Get(ctx, &result)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil: // the attempt's own error would end a cancelled workflow as Failed
		return bank.Result{}, ctx.Err()
	default:
		return bank.Result{}, explainTimeout(err)
	}
}
