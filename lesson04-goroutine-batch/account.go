package pool

import (
	"context"

	"temporallab/lab/todo"
)

// process credits one account or files it as a failure. An error means that
// it did neither, and that the attempt cannot go on.
func (p Pool) process(ctx context.Context, id string, progress *progress) error {
	// bank.Accrue works out an account's interest and credits it, with an
	// idempotency key. Of its errors, only bank.ErrRejected is about the account.
	//
	// TODO (step 2): call bank.Accrue, and tell progress. File a rejected account
	// with p.Bank.RecordFailure, and tell progress that. Return any other error.
	//
	// TODO (step 9): turn a panic into an error that takes a rejection's path.
	//
	// TODO (step 10): make both calls through bank.Retry, with progress.finished.
	return todo.NotWritten("Pool.process")
}
