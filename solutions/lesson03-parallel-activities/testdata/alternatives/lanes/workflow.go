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
	maxConcurrency        = 1000 // the server allows 2,000 pending activities
	defaultAccountsPerRun = 1000
	maxSpares             = 3
)

// InterestAccrualBatchParallelActivities credits a period's interest to every
// account. A rejected or stuck account is a failure in the result. Any other error
// fails the batch, which is safe to start again.
func InterestAccrualBatchParallelActivities(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.validate(); err != nil {
		return bank.Result{}, err
	}
	input.Accounts = bank.Distinct(input.Accounts)
	if len(input.Witnesses) == 0 {
		input.Witnesses = bank.Witnesses(input.Accounts)
	}

	// Each lane takes one account at a time, so the number of lanes is the window.
	r := &batchRun{input: input}
	lanes := workflow.NewWaitGroup(ctx)
	for range min(cmp.Or(input.Concurrency, defaultConcurrency), maxConcurrency, len(input.Accounts)) {
		lanes.Add(1)
		workflow.Go(ctx, func(ctx workflow.Context) {
			defer lanes.Done()
			for r.mayStart(ctx) {
				r.processNext(ctx)
			}
		})
	}
	// However the run ends, it leaves no activity behind that could still pay.
	lanes.Wait(ctx)

	totals, left := r.totals(), input.Accounts[len(r.outcomes):]
	switch {
	case ctx.Err() != nil: // first, because a cancelled activity is no outage
		return bank.Result{}, ctx.Err()
	case r.trouble != nil:
		return bank.Result{}, fmt.Errorf("the batch stopped with %s: %w", totals.Summary(), r.trouble)
	case len(left) > 0:
		input.Accounts, input.Totals = left, totals
		return bank.Result{}, workflow.NewContinueAsNewError(ctx, InterestAccrualBatchParallelActivities, input)
	}
	if err := totals.Check(); err != nil {
		return bank.Result{}, temporal.NewNonRetryableApplicationError(err.Error(), brokenErrorType, nil)
	}
	return totals, nil
}

// batchRun is what the lanes of one run share. Only one coroutine runs at a
// time, so it needs no lock.
type batchRun struct {
	input    BatchInput
	outcomes []bank.Result // one for each started account, in input order; empty until it is finished
	trouble  error         // the first error that was not an account's own
}

func (r *batchRun) mayStart(ctx workflow.Context) bool {
	started := len(r.outcomes)
	if started == len(r.input.Accounts) || r.trouble != nil || ctx.Err() != nil {
		return false
	}
	full := started >= cmp.Or(r.input.AccountsPerRun, defaultAccountsPerRun) ||
		workflow.GetInfo(ctx).GetContinueAsNewSuggested()
	// A run that started nothing would continue as new for ever.
	return started == 0 || !full
}

// processNext starts the next account, and waits until it ends.
func (r *batchRun) processNext(ctx workflow.Context) {
	i := len(r.outcomes)
	r.outcomes = append(r.outcomes, bank.Result{})
	account := r.input.Accounts[i]

	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		Summary:                account.ID,
		StartToCloseTimeout:    r.input.ForAttempt(),
		ScheduleToCloseTimeout: r.input.ForAllAttempts(),
		HeartbeatTimeout:       30 * time.Second, // how soon a dead worker is noticed
		WaitForCancellation:    true,
		// Only the deadline limits the attempts. In an outage they slow to one a minute.
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: time.Second, BackoffCoefficient: 2, MaximumInterval: time.Minute},
	})
	var activities *Activities
	var interest bank.Cents
	err := workflow.ExecuteActivity(ctx, activities.ProcessAccountInterest, AccountInput{
		Period:    r.input.Period,
		Account:   account,
		Limits:    r.input.Limits,
		Witnesses: r.input.Witnesses,
		Spares:    r.sparesFor(i),
	}).Get(ctx, &interest)

	if err == nil {
		r.outcomes[i].AddCredit(interest)
	} else if failure, ok := accountFailure(account.ID, err); ok {
		r.outcomes[i].AddFailure(failure)
	} else if r.trouble == nil {
		r.trouble = fmt.Errorf("account %s: %w", account.ID, err)
	}
}

// sparesFor picks other accounts that are not finished. It takes them from the
// end of the list, because those stay unfinished for longest.
func (r *batchRun) sparesFor(own int) []string {
	var ids []string
	for i := len(r.input.Accounts) - 1; i >= 0 && len(ids) < maxSpares; i-- {
		finished := i < len(r.outcomes) && r.outcomes[i].Total() > 0
		if i != own && !finished {
			ids = append(ids, r.input.Accounts[i].ID)
		}
	}
	return ids
}

// totals adds this run to the earlier ones, so that failures are in input order.
func (r *batchRun) totals() bank.Result {
	totals := r.input.Totals
	for _, outcome := range r.outcomes {
		totals.Merge(outcome)
	}
	return totals
}

// accountFailure reports whether an activity's error is the account's own, and what it was.
func accountFailure(id string, err error) (bank.Failure, bool) {
	var application *temporal.ApplicationError
	if !errors.As(err, &application) || application.Type() != RejectedErrorType {
		return bank.Failure{}, false
	}
	failure := bank.Failure{AccountID: id, Reason: application.Message()}
	if application.HasDetails() && application.Details(&failure) != nil {
		failure.Unknown = true // without the details, nothing says that it is unpaid
	}
	return failure, true
}
