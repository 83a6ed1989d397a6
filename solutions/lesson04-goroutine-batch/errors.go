package pool

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

// errWorkerStopping ends an attempt, so that another worker takes over.
var errWorkerStopping = errors.New("the worker is stopping")

// attemptError tells Temporal whether to retry and when, and tells people how far the pool got.
func attemptError(ctx context.Context, cause error, checkpoint Checkpoint) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	options := temporal.ApplicationErrorOptions{NonRetryable: errors.Is(cause, bank.ErrBroken)}
	if !checkpoint.Stalled || errors.Is(cause, errWorkerStopping) {
		// The policy's backoff grows with every attempt. It is only for a bank that is down.
		options.NextRetryDelay = time.Second
	}
	message := fmt.Sprintf("the pool stopped with %s: %v", checkpoint.Result.Summary(), cause)
	return temporal.NewApplicationErrorWithOptions(message, "PoolStopped", options)
}

// WithProgress adds how far the pool got to an activity's timeout. An attempt that
// timed out returned no error of its own, but the server has its last heartbeat.
func WithProgress(err error) error {
	var timeout *temporal.TimeoutError
	var checkpoint Checkpoint
	if errors.As(err, &timeout) && timeout.LastHeartbeatDetails(&checkpoint) == nil {
		return fmt.Errorf("the pool stopped with %s: %w", checkpoint.Result.Summary(), err)
	}
	return err
}
