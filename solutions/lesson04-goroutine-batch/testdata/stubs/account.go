package pool

import (
	"context"

	"temporallab/lab/todo"
)

// process credits one account or records it as failed. An error means that process did neither,
// and that the attempt cannot go on.
func (p Pool) process(ctx context.Context, id string, progress *progress) error {
	// bank.Accrue works out an account's interest and credits it, with an
	// idempotency key. Of its errors, only bank.ErrRejected is about the account.
	//
	// TODO (step 2): call bank.Accrue, and add the credit to progress. Record a rejected account
	// as failed with p.Bank.RecordFailure, and add the failure to progress. Return any other
	// error.
	//
	// TODO (step 11): a panic on one account must not kill the worker. And never
	// record a failure for an account that the bank has paid.
	//
	// TODO (step 13): stop waiting for a call that does not answer, and retry a brief failure here.
	//
	// TODO (step 14): if one account never works, record it as failed. If no account works, fail
	// the batch.
	return todo.NotWritten("Pool.process")
}
