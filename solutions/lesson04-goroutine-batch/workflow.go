// Package pool is one activity that works through a whole batch with a
// pool of goroutines, and heartbeats a checkpoint.
package pool

import (
	"cmp"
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
	Rate        float64        `json:",omitempty"` // accounts a second; 0 means no limit
	bank.Limits
}

// InterestAccrualBatchGoroutines accrues a period's interest on the accounts.
func InterestAccrualBatchGoroutines(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := cmp.Or(bank.CheckPeriod(input.Period), input.CheckLimits(), CheckRate(input.Rate)); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), "InvalidInput", nil)
	}

	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: input.ForAttempt(),
		// Without this, a dead worker would go unnoticed until the attempt's time was up.
		HeartbeatTimeout: 30 * time.Second,
		// Time limits the retries. A count would be used up by deployments.
		ScheduleToCloseTimeout: input.ForAllAttempts(),
		RetryPolicy:            &temporal.RetryPolicy{MaximumInterval: 30 * time.Second},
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
	return result, cmp.Or(WithProgress(err), result.Check())
}
