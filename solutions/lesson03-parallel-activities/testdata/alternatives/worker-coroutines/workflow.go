// Package parallel is lesson 3 with a fixed pool of coroutines, each of which
// takes the next account when it is free.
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
	left := bank.Distinct(input.Accounts)
	if input.Witnesses == nil {
		input.Witnesses = bank.Witnesses(input.Accounts)
	}
	var outcomes []bank.Result // one for each account that was started
	var outage error
	mayStart := func() bool {
		suggested := len(outcomes) > 0 && workflow.GetInfo(ctx).GetContinueAsNewSuggested()
		return len(left) > 0 && len(outcomes) < input.runLimit() && !suggested && outage == nil && ctx.Err() == nil
	}

	coroutines := min(input.window(), len(left))
	done := workflow.NewChannel(ctx)
	for range coroutines {
		workflow.Go(ctx, func(ctx workflow.Context) {
			for mayStart() {
				i, account := len(outcomes), left[0]
				outcomes, left = append(outcomes, bank.Result{}), left[1:]
				outcome, err := process(ctx, input, account)
				if err != nil && outage == nil {
					outage = err
				}
				outcomes[i] = outcome
			}
			done.Send(ctx, nil)
		})
	}
	for range coroutines {
		done.Receive(ctx, nil)
	}

	for _, outcome := range outcomes {
		input.Totals.Merge(outcome)
	}
	switch {
	case ctx.Err() != nil:
		return bank.Result{}, ctx.Err()
	case outage != nil:
		return bank.Result{}, fmt.Errorf("%s: %w", input.Totals.Summary(), outage)
	case len(left) > 0:
		input.Accounts = left
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatchParallelActivities, input)
	}
	return input.Totals, input.Totals.Check()
}

func process(ctx workflow.Context, batch BatchInput, account bank.Account) (bank.Result, error) {
	// No cancellation reaches this context, so an account that was asked for is finished.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		ActivityID:             account.ID,
		ScheduleToCloseTimeout: batch.ForAllAttempts(),
		HeartbeatTimeout:       45 * time.Second,
	})
	var interest bank.Cents
	err := workflow.ExecuteActivity(ctx, "ProcessAccountInterest", AccountInput{
		Period: batch.Period, Account: account, Witnesses: batch.Witnesses, Spares: batch.spares(), Limits: batch.Limits,
	}).Get(ctx, &interest)

	var outcome bank.Result
	var application *temporal.ApplicationError
	switch {
	case err == nil:
		outcome.AddCredit(interest)
	case errors.As(err, &application) && application.Type() == RejectedErrorType:
		var failure bank.Failure
		if err := application.Details(&failure); err != nil {
			return outcome, err
		}
		outcome.AddFailure(failure)
	default:
		return outcome, err
	}
	return outcome, nil
}
