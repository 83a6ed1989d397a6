package pool

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

const (
	retryAfterStop   = time.Second      // another worker can go on at once
	retryAfterOutage = 30 * time.Second // few calls, and yet the end of an outage is soon noticed
)

var errStopping = errors.New("the worker is stopping")

// An attempt's error tells Temporal whether to retry, and when. It also tells the operator how
// much of the batch is done.
func attemptError(ctx context.Context, cause error, result bank.Result) error {
	if ctx.Err() != nil {
		return ctx.Err() // the SDK reports a cancellation only for this error
	}
	var options temporal.ApplicationErrorOptions
	switch {
	case errors.Is(cause, bank.ErrBroken):
		options.NonRetryable = true
	case errors.Is(cause, errStopping):
		options.NextRetryDelay = retryAfterStop
	case errors.Is(cause, bank.ErrUnavailable):
		options.NextRetryDelay = retryAfterOutage
	}
	return temporal.NewApplicationErrorWithOptions(fmt.Sprintf("%v (%s)", cause, result.Summary()), "BatchUnfinished", options)
}

// withSummary adds the progress to the error of an attempt that timed out, and so could not say
// it itself.
func withSummary(err error) error {
	var timeout *temporal.TimeoutError
	if !errors.As(err, &timeout) {
		return err
	}
	var checkpoint Checkpoint
	if timeout.HasLastHeartbeatDetails() && timeout.LastHeartbeatDetails(&checkpoint) != nil {
		return err
	}
	return temporal.NewApplicationErrorWithCause("the batch reached its deadline with "+checkpoint.Result.Summary(), "Deadline", err)
}
