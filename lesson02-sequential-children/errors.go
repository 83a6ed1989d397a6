package children

import (
	"errors"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/todo"
)

// AccountRejected is the type of an ApplicationError for a problem with one account, and not
// with the bank or the batch.
const AccountRejected = "AccountRejected"

// classify turns the bank's error into one that Temporal can act on.
func classify(err error) error {
	if err == nil {
		return nil
	}
	// An error leaves an activity as text and a type name. After that, errors.Is no longer
	// recognises the error.
	//
	// TODO (step 1): turn bank.ErrRejected into a non-retryable ApplicationError
	// of type AccountRejected, with err's text. For now, return any other error as it is.
	return todo.NotWritten("classify")
}

// rejection returns the reason if one of err's causes is an AccountRejected error.
// One call of errors.As could stop too soon: an error that a child made with
// fmt.Errorf reaches its parent as an ApplicationError too.
func rejection(err error) (reason string, rejected bool) {
	for ; err != nil; err = errors.Unwrap(err) {
		var cause *temporal.ApplicationError
		if errors.As(err, &cause) && cause.Type() == AccountRejected {
			return cause.Message(), true
		}
	}
	return "", false
}
