// Package parallel is a batch that runs one activity for each
// account, many at a time.
package parallel

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// InterestAccrualBatchParallelActivities credits a period's interest to every
// account. A rejected or stuck account is a failure in the result. The batch itself
// fails at its deadline or when the bank is broken, and is safe to start again.
func InterestAccrualBatchParallelActivities(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.validate(); err != nil {
		return bank.Result{}, err
	}
	// Later runs get what is left of this list, so no repeat crosses a run's end.
	input.Accounts = bank.Distinct(input.Accounts)
	if input.Witnesses == nil {
		input.Witnesses = bank.Witnesses(input.Accounts)
	}

	futures := fanOut(ctx, input)
	result, err := fanIn(ctx, input, futures)
	if ctx.Err() != nil {
		// Every activity may have succeeded, and a new run would not know of the request.
		return bank.Result{}, ctx.Err()
	}
	if err != nil {
		return bank.Result{}, fmt.Errorf("stopped with %s: %w", result.Summary(), err)
	}

	input.Accounts, input.Totals = input.Accounts[len(futures):], result
	if len(input.Accounts) > 0 {
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatchParallelActivities, input)
	}
	return result, result.Check()
}

// fanOut starts this run's accounts in order, through a sliding window.
// Future i belongs to input.Accounts[i], and the last ones are still pending.
func fanOut(ctx workflow.Context, input BatchInput) []workflow.Future {
	var futures []workflow.Future
	selector := workflow.NewSelector(ctx)
	outage := false
	for i, account := range input.Accounts {
		if i >= input.window() {
			selector.Select(ctx) // the window is full: wait for any one to end
		}
		// A run always takes one account, so that the batch cannot stand still.
		runIsFull := i >= input.runLimit() || (i > 0 && workflow.GetInfo(ctx).GetContinueAsNewSuggested())
		if runIsFull || outage || ctx.Err() != nil {
			break
		}

		future := startAccount(ctx, input, account)
		futures = append(futures, future)
		selector.AddFuture(future, func(ended workflow.Future) {
			if err := ended.Get(ctx, nil); err != nil && asFailure(err) == nil {
				outage = true
			}
		})
	}
	return futures
}

// fanIn waits for every future, also after an error, and adds each outcome to
// the totals in input order. It returns the first error that is not an account's own.
func fanIn(ctx workflow.Context, input BatchInput, futures []workflow.Future) (bank.Result, error) {
	result := input.Totals
	var firstErr error
	for i, future := range futures {
		var interest bank.Cents
		err := future.Get(ctx, &interest)
		switch failure := asFailure(err); {
		case err == nil:
			result.AddCredit(interest)
		case failure != nil:
			result.AddFailure(*failure)
		default:
			firstErr = cmp.Or(firstErr, fmt.Errorf("account %s: %w", input.Accounts[i].ID, err))
		}
	}
	return result, firstErr
}

func startAccount(ctx workflow.Context, batch BatchInput, account bank.Account) workflow.Future {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: batch.ForAttempt(),
		// This is how long an account waits after its worker has died.
		HeartbeatTimeout: 30 * time.Second,
		// Time limits the retries. A count would be used up by one short outage.
		ScheduleToCloseTimeout: batch.ForAllAttempts(),
		RetryPolicy:            &temporal.RetryPolicy{MaximumInterval: 30 * time.Second},
		Summary:                account.ID,
		// A cancelled batch stays open for as long as money may be moving.
		WaitForCancellation: true,
	})
	var activities *Activities
	input := AccountInput{Period: batch.Period, Account: account, Witnesses: batch.Witnesses, Spares: batch.spares(), Limits: batch.Limits}
	return workflow.ExecuteActivity(ctx, activities.ProcessAccountInterest, input)
}

// asFailure returns nil unless err says that the account was set aside.
func asFailure(err error) *bank.Failure {
	var application *temporal.ApplicationError
	var failure bank.Failure
	if errors.As(err, &application) && application.Type() == RejectedErrorType && application.Details(&failure) == nil {
		return &failure
	}
	return nil
}
