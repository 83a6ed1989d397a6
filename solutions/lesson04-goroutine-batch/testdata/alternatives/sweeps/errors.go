package pool

import (
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

const (
	handOverDelay = time.Second
	outageDelay   = 45 * time.Second
)

var errWorkerStopping = errors.New("the worker is stopping")

// attemptError tells Temporal whether to retry, and when. It also tells the
// person on call how far the batch got.
func attemptError(cause error, result bank.Result) error {
	message := fmt.Sprintf("stopped with %s: %v", result.Summary(), cause)
	switch {
	case errors.Is(cause, bank.ErrBroken):
		return temporal.NewNonRetryableApplicationError(message, "BankBroken", nil)
	case errors.Is(cause, bank.ErrUnavailable):
		return temporal.NewApplicationErrorWithOptions(message, "BankUnavailable",
			temporal.ApplicationErrorOptions{NextRetryDelay: outageDelay})
	default:
		return temporal.NewApplicationErrorWithOptions(message, "Interrupted",
			temporal.ApplicationErrorOptions{NextRetryDelay: handOverDelay})
	}
}

// explainTimeout adds the totals to a timeout. An attempt that timed out
// returned no error of its own, so only its last heartbeat has them.
func explainTimeout(err error) error {
	var timeout *temporal.TimeoutError
	if !errors.As(err, &timeout) {
		return err
	}
	var last Checkpoint
	if timeout.HasLastHeartbeatDetails() && timeout.LastHeartbeatDetails(&last) != nil {
		return err
	}
	return temporal.NewApplicationErrorWithCause("timed out with "+last.Result.Summary(), "DeadlineExceeded", err)
}
