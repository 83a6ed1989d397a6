package children

import (
	"errors"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// AccountRejected is the type of an ApplicationError for a problem with one account, and not
// with the bank or the batch.
const AccountRejected = "AccountRejected"

// classify turns the bank's error into one that Temporal can act on.
func classify(err error) error {
	if err == nil {
		return nil
	}
	err = bank.Classify(err) // the text may be too long for the history
	// An error leaves an activity as text and a type name. After that, errors.Is no longer
	// recognises the error.
	if errors.Is(err, bank.ErrRejected) {
		return temporal.NewNonRetryableApplicationError(err.Error(), AccountRejected, nil)
	}
	return err
}

// rejection returns the reason if one of err's causes is an AccountRejected error.
func rejection(err error) (reason string, rejected bool) {
	return causeOfType(err, AccountRejected)
}

// causeOfType returns the message of the cause of err that has a type.
// One call of errors.As could stop too soon: an error that a child made with
// fmt.Errorf reaches its parent as an ApplicationError too.
func causeOfType(err error, errorType string) (message string, found bool) {
	for ; err != nil; err = errors.Unwrap(err) {
		var cause *temporal.ApplicationError
		if errors.As(err, &cause) && cause.Type() == errorType {
			return cause.Message(), true
		}
	}
	return "", false
}

// failedCall names the activity at which a child failed. It is empty for any other error.
func failedCall(err error) string {
	var child *temporal.ChildWorkflowExecutionError
	var call *temporal.ActivityError
	if errors.As(err, &child) && errors.As(child, &call) {
		return call.ActivityType().GetName()
	}
	return ""
}

// rootCause leaves out Temporal's wrappers, whose text would fill a failure's reason.
func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// paymentUnfinished is the type of an ApplicationError whose details are the decided amount.
const paymentUnfinished = "PaymentUnfinished"

// withDecidedAmount puts the amount into a child's error, so that the next child pays the same.
func withDecidedAmount(ctx workflow.Context, err error, amount bank.Cents) error {
	if ctx.Err() != nil {
		return temporal.NewCanceledError(amount)
	}
	return temporal.NewApplicationErrorWithCause("the payment is not finished", paymentUnfinished, err, amount)
}

// decidedAmount reads what withDecidedAmount wrote.
func decidedAmount(err error) (amount bank.Cents, ok bool) {
	var cancelled *temporal.CanceledError
	var failed *temporal.ApplicationError
	switch {
	case errors.As(err, &cancelled):
		ok = cancelled.HasDetails() && cancelled.Details(&amount) == nil
	case errors.As(err, &failed):
		ok = failed.Type() == paymentUnfinished && failed.Details(&amount) == nil
	}
	return amount, ok
}
