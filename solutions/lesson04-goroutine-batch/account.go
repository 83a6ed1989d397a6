package pool

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"golang.org/x/time/rate"

	"temporallab/lab/bank"
)

// process finishes one account: it is credited, or recorded as a failure. An
// error means that it is neither, and that the trouble is not this account's.
func process(ctx context.Context, teller bank.Teller, id string, progress *progress, limiter *rate.Limiter) (err error) {
	// The SDK recovers a panic only on the activity's own goroutine. On this one it would kill the worker.
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%w: account %s: panic: %v\n%s", bank.ErrBroken, id, value, debug.Stack())
		}
	}()

	// The pool retries a brief failure itself. Leaving that to Temporal would stop every account.
	var result bank.Result
	attempt := 0
	err = bank.Retry(ctx, progress.finished, func() error {
		if attempt++; attempt > 1 {
			// The bank counts a retry like any other call. The first try has had its turn.
			if err := limiter.Wait(ctx); err != nil {
				return err
			}
		}
		interest, err := teller.Accrue(ctx, id, attempt)
		switch {
		case err == nil:
			result.AddCredit(interest)
		case errors.Is(err, bank.ErrRejected), errors.Is(err, bank.ErrStuck):
			result, err = teller.SetAside(ctx, id, err)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("account %s: %w", id, err)
	}
	progress.finish(id, result)
	return nil
}
