package children

import (
	"errors"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

// AccountRejected is the type of an ApplicationError that speaks about one
// account, and not about the bank or the batch.
const AccountRejected = "AccountRejected"

// classify turns the bank's error into one that Temporal can act on.
func classify(err error) error {
	if errors.Is(err, bank.ErrRejected) {
		return reject(err.Error())
	}
	return err
}

// reject is not retryable: the answer will be the same next time.
func reject(reason string) error {
	return temporal.NewNonRetryableApplicationError(reason, AccountRejected, nil)
}

// rejection finds an AccountRejected error among err's causes. One errors.As would
// stop too soon: a child's fmt.Errorf reaches its parent as an ApplicationError too.
func rejection(err error) (reason string, rejected bool) {
	for ; err != nil; err = errors.Unwrap(err) {
		var cause *temporal.ApplicationError
		if errors.As(err, &cause) && cause.Type() == AccountRejected {
			return cause.Message(), true
		}
	}
	return "", false
}
