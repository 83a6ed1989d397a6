// Package parallel is lesson 3: a batch that runs one activity for each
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

const (
	defaultConcurrency    = 100
	maxConcurrency        = 1000 // well below the server's 2,000 pending activities
	defaultAccountsPerRun = 1000
	maxSpares             = 4 // every activity's input holds them
)

// InterestAccrualBatchParallelActivities credits a period's interest to every
// account. A rejected or stuck account is a failure in the result. The batch fails
// if the bank is broken, or if an account is still unfinished at its deadline.
// It is safe to start the batch again.
func InterestAccrualBatchParallelActivities(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.validate(); err != nil {
		return bank.Result{}, err
	}
	input.Accounts = bank.Distinct(input.Accounts)
	if len(input.Witnesses) == 0 {
		input.Witnesses = bank.Witnesses(input.Accounts)
	}

	outcomes, err := runWindow(ctx, input)
	totals := input.Totals
	for _, outcome := range outcomes {
		totals.Merge(outcome)
	}
	rest := input.Accounts[len(outcomes):]
	switch {
	case ctx.Err() != nil && (err != nil || len(rest) > 0):
		return bank.Result{}, ctx.Err()
	case err != nil:
		return bank.Result{}, fmt.Errorf("the batch stopped with %s: %w", totals.Summary(), err)
	case len(rest) > 0:
		input.Accounts, input.Totals = rest, totals
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatchParallelActivities, input)
	}
	return totals, totals.Check()
}

// runWindow starts accounts from the front of the list, and returns when none is pending.
// It returns an outcome for each account that it started, in input order, and the first error.
func runWindow(ctx workflow.Context, input BatchInput) (outcomes []bank.Result, firstErr error) {
	window := min(cmp.Or(input.Concurrency, defaultConcurrency), maxConcurrency)
	perRun := cmp.Or(input.AccountsPerRun, defaultAccountsPerRun)
	selector := workflow.NewSelector(ctx)
	pending := 0

	for i, account := range input.Accounts {
		// Take in everything that has ended, so that no account starts after an error.
		for pending == window || selector.HasPending() {
			selector.Select(ctx)
		}
		// A run starts at least one account, or the batch might never end.
		runIsFull := i == perRun || (i > 0 && workflow.GetInfo(ctx).GetContinueAsNewSuggested())
		if runIsFull || firstErr != nil || ctx.Err() != nil {
			break
		}
		pending++
		outcomes = append(outcomes, bank.Result{})
		selector.AddFuture(startAccount(ctx, input, i), func(future workflow.Future) {
			pending--
			var err error
			if outcomes[i], err = outcomeOf(ctx, future, account.ID); err != nil && firstErr == nil {
				firstErr = fmt.Errorf("account %s: %w", account.ID, err)
			}
		})
	}

	// An activity that outlived its run would move money that no history records.
	for pending > 0 {
		selector.Select(ctx)
	}
	return outcomes, firstErr
}

// startAccount starts the activity for the account at place i in the list.
func startAccount(ctx workflow.Context, input BatchInput, i int) workflow.Future {
	account := input.Accounts[i]
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		Summary:                account.ID,
		WaitForCancellation:    true,
		StartToCloseTimeout:    input.ForAttempt(),
		ScheduleToCloseTimeout: input.ForAllAttempts(),

		// Together these keep the delay after a dead worker under a minute.
		HeartbeatTimeout: 20 * time.Second,
		RetryPolicy:      &temporal.RetryPolicy{MaximumInterval: 30 * time.Second},
	})
	var activities *Activities
	return workflow.ExecuteActivity(ctx, activities.ProcessAccountInterest, AccountInput{
		Period:    input.Period,
		Account:   account,
		Limits:    input.Limits,
		Witnesses: input.Witnesses,
		Spares:    pickSpares(input.Accounts[i+1:]),
	})
}

// pickSpares spreads its choice over the accounts, because neighbours may be stuck together.
func pickSpares(notStarted []bank.Account) []string {
	ids := make([]string, min(len(notStarted), maxSpares))
	for i := range ids {
		ids[i] = notStarted[(i+1)*len(notStarted)/len(ids)-1].ID
	}
	return ids
}

// outcomeOf turns an activity's end into a Result of one account. An error means that the account is not finished.
func outcomeOf(ctx workflow.Context, future workflow.Future, accountID string) (bank.Result, error) {
	var outcome bank.Result
	var interest bank.Cents
	var application *temporal.ApplicationError
	switch err := future.Get(ctx, &interest); {
	case err == nil:
		outcome.AddCredit(interest)
	case errors.As(err, &application) && application.Type() == RejectedErrorType:
		failure := bank.Failure{AccountID: accountID, Reason: application.Message()}
		if application.HasDetails() {
			if err := application.Details(&failure); err != nil {
				return outcome, fmt.Errorf("read the failure's details: %w", err)
			}
		}
		outcome.AddFailure(failure)
	default:
		return outcome, err
	}
	return outcome, nil
}
