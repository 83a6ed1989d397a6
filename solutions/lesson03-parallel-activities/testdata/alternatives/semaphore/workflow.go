// Package parallel is lesson 3 with a coroutine for each account, and a
// workflow.Semaphore for the window.
package parallel

import (
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// InterestAccrualBatchParallelActivities credits a period's interest to every account.
func InterestAccrualBatchParallelActivities(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.validate(); err != nil {
		return bank.Result{}, err
	}
	accounts := bank.Distinct(input.Accounts)
	if input.Witnesses == nil {
		input.Witnesses = bank.Witnesses(input.Accounts)
	}
	outcomes := make([]bank.Result, min(len(accounts), input.runLimit()))
	window := workflow.NewSemaphore(ctx, int64(input.window()))
	running := workflow.NewWaitGroup(ctx)
	var outage error // coroutines take turns, so they share it with no lock

	started := 0
	for i := range outcomes {
		if window.Acquire(ctx, 1) != nil || outage != nil || ctx.Err() != nil {
			break
		}
		if i > 0 && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			break
		}
		started++
		running.Add(1)
		workflow.Go(ctx, func(ctx workflow.Context) {
			defer running.Done()
			defer window.Release(1)
			if err := process(ctx, input, accounts[i], &outcomes[i]); err != nil && outage == nil {
				outage = err
			}
		})
	}
	running.Wait(ctx)

	for _, outcome := range outcomes {
		input.Totals.Merge(outcome)
	}
	if ctx.Err() != nil {
		return bank.Result{}, ctx.Err()
	}
	if outage != nil {
		return bank.Result{}, fmt.Errorf("%s: %w", input.Totals.Summary(), outage)
	}
	if input.Accounts = accounts[started:]; len(input.Accounts) > 0 {
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatchParallelActivities, input)
	}
	return input.Totals, input.Totals.Check()
}

func process(ctx workflow.Context, batch BatchInput, account bank.Account, outcome *bank.Result) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		ScheduleToCloseTimeout: batch.ForAllAttempts(),
		HeartbeatTimeout:       20 * time.Second,
		Summary:                "Credit " + account.ID,
		WaitForCancellation:    true,
	})
	var activities *Activities
	var interest bank.Cents
	err := workflow.ExecuteActivity(ctx, activities.ProcessAccountInterest, AccountInput{
		Period: batch.Period, Account: account, Witnesses: batch.Witnesses, Spares: batch.spares(), Limits: batch.Limits,
	}).Get(ctx, &interest)

	var application *temporal.ApplicationError
	switch {
	case err == nil:
		outcome.AddCredit(interest)
	case errors.As(err, &application) && application.Type() == RejectedErrorType:
		var failure bank.Failure
		if err := application.Details(&failure); err != nil {
			return err
		}
		outcome.AddFailure(failure)
	default:
		return err
	}
	return nil
}
