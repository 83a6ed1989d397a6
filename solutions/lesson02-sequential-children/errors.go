package children

import (
	"errors"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

// AccountRejected is the type of an ApplicationError that speaks about one
// account, and not about the bank or the batch.
const AccountRejected = "AccountRejected"

// unexpectedError is the type of an error that is neither a rejection nor an outage.
const unexpectedError = "UnexpectedError"

// classify turns the bank's error into one that Temporal can act on.
func classify(err error) error {
	switch err = bank.Classify(err); { // which also shortens it
	case errors.Is(err, bank.ErrRejected):
		return reject(err.Error())
	case errors.Is(err, bank.ErrUnexpected):
		return temporal.NewApplicationError(err.Error(), unexpectedError)
	}
	return err
}

// reject is not retryable: the answer will be the same next time.
func reject(reason string) error {
	return temporal.NewNonRetryableApplicationError(reason, AccountRejected, nil)
}

// rejection returns the reason if one of err's causes is an AccountRejected error.
func rejection(err error) (reason string, rejected bool) {
	if cause := causeOfType(err, AccountRejected); cause != nil {
		return cause.Message(), true
	}
	return "", false
}

func isUnexpected(err error) bool {
	return errors.As(err, new(*temporal.PanicError)) || causeOfType(err, unexpectedError) != nil
}

// causeOfType walks the whole chain. One errors.As would stop too soon: a child's
// fmt.Errorf reaches its parent as an ApplicationError too.
func causeOfType(err error, errorType string) *temporal.ApplicationError {
	for ; err != nil; err = errors.Unwrap(err) {
		var cause *temporal.ApplicationError
		if errors.As(err, &cause) && cause.Type() == errorType {
			return cause
		}
	}
	return nil
}

// rootCause leaves out the SDK's wrapping, which would fill a failure's Reason.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
