package pool

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"go.temporal.io/sdk/activity"

	"temporallab/lab/bank"
)

var errPanicked = errors.New("panic")

// process credits one account or files it as a failure. An error means that
// it did neither, and that the attempt cannot go on.
func (p Pool) process(ctx context.Context, id string, progress *progress) error {
	var interest bank.Cents
	err := call(ctx, progress, func() (err error) {
		interest, err = bank.Accrue(ctx, p.Bank, p.Period, id)
		return err
	})
	if err == nil {
		progress.credit(id, interest)
		return nil
	}
	// Only these two speak about the account. Anything else is the bank's trouble.
	if !errors.Is(err, bank.ErrRejected) && !errors.Is(err, errPanicked) {
		return fmt.Errorf("accrue %s: %w", id, err)
	}

	failure := bank.Failure{AccountID: id, Reason: err.Error()}
	if err := call(ctx, progress, func() error { return p.Bank.RecordFailure(ctx, p.Period, failure) }); err != nil {
		return fmt.Errorf("record the failure of %s: %w", id, err)
	}
	progress.fail(failure)
	return nil
}

// call makes a call to the bank, and rides out a passing error here. Leaving
// that to Temporal would stop the whole pool, and use up one of its 3 attempts.
func call(ctx context.Context, progress *progress, f func() error) error {
	return bank.Retry(ctx, progress.finished, func() error { return safely(ctx, f) })
}

// safely turns a panic into an error. The SDK recovers panics only on the
// activity's own goroutine: on one of ours, a panic would kill the worker.
func safely(ctx context.Context, f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			activity.GetLogger(ctx).Error("Recovered from a panic", "Panic", value, "Stack", string(debug.Stack()))
			err = fmt.Errorf("%w: %v", errPanicked, value)
		}
	}()
	return f()
}
