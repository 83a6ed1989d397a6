// Package parallel is lesson 3: a batch that runs one activity for each
// account, many at a time.
package parallel

import (
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// InterestAccrualBatchParallelActivities credits a period's interest to every
// account. A rejected account is a failure in the result. Any other error fails
// the batch. It is safe to start the batch again.
func InterestAccrualBatchParallelActivities(ctx workflow.Context, input BatchInput) (bank.Result, error) {
	if err := input.validate(); err != nil {
		return bank.Result{}, err
	}

	// TODO (step 11): the list may name an account twice.

	// Fan out. workflow.ExecuteActivity returns a Future at once, and waits for nothing.
	//
	// TODO (step 2): start ProcessAccountInterest on an AccountInput for every account, with a
	// StartToCloseTimeout of 5 minutes, and keep the futures. Name the method
	// through a nil pointer:
	//
	//	var activities *Activities // then pass activities.ProcessAccountInterest
	//
	// TODO (step 4): give each activity 3 attempts.
	//
	// TODO (step 5): put the account's ID in its activity's Summary.
	//
	// TODO (step 8): keep at most input.Concurrency activities pending.
	//
	// TODO (step 9): keep each run short.
	//
	// TODO (step 10): start no more accounts after a cancellation.
	//
	// TODO (step 12): three attempts last three seconds, and a dead worker's accounts
	// wait five minutes. Embed bank.Limits in the inputs, and go on trying until the deadline.

	// Fan in. Future.Get waits for one activity, while all the others go on.
	//
	// TODO (step 2): wait for each future, and count it with Result.AddCredit.
	//
	// TODO (step 3): count a rejection with Result.AddFailure, in input order, and go on.
	//
	// TODO (step 4): after any other error, wait for the rest and then return it.
	//
	// TODO (step 9): the last run must return the totals of the whole batch.
	//
	// TODO (step 10): a cancelled batch must end as Canceled, when its activities have ended.
	return bank.Result{}, todo.NotWritten("InterestAccrualBatchParallelActivities")
}
