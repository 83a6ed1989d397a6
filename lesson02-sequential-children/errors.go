package children

import "temporallab/lab/todo"

// AccountRejected is the type of an ApplicationError that speaks about one
// account, and not about the bank or the batch.
const AccountRejected = "AccountRejected"

// classify turns the bank's error into one that Temporal can act on.
func classify(err error) error {
	if err == nil {
		return nil
	}
	// An error leaves an activity as text and a type name. After that, errors.Is
	// no longer knows it.
	//
	// TODO (step 1): turn bank.ErrRejected into a non-retryable ApplicationError
	// of type AccountRejected, with err's text. Return any other error as it is.
	return todo.NotWritten("classify")
}

// A child's error reaches its parent as a chain of causes, which may hold
// several ApplicationErrors.
//
// TODO (step 4): write a function that walks the chain with errors.Unwrap, and
// returns the Message of the one whose Type is AccountRejected, if there is one.
