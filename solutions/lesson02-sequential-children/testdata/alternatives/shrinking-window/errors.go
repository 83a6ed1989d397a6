package children

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

// AccountRejected is the type of an ApplicationError for a problem with one account, and not
// with the bank or the batch.
const AccountRejected = "AccountRejected"

// More types of ApplicationError.
const (
	unexpectedError = "Unexpected" // from classify
	bankBroken      = "BankBroken" // from SetAside
)

// paymentUnfinished is the type of an ApplicationError from a child that had begun to pay. Its
// details are an unfinishedPayment.
const paymentUnfinished = "PaymentUnfinished"

type unfinishedPayment struct {
	Amount bank.Cents    // the next child must pay this, even if the rates have changed
	Waited time.Duration // for an approval
}

// unfinished returns the payment that a failed child had begun, if there is one.
func unfinished(err error) (payment unfinishedPayment, ok bool) {
	var cause *temporal.ApplicationError
	ok = errors.As(err, &cause) && cause.Type() == paymentUnfinished && cause.Details(&payment) == nil
	return payment, ok
}

// classify turns the bank's error into one that Temporal can act on.
func classify(err error) error {
	if err == nil {
		return nil
	}
	// An error leaves an activity as text and a type name. After that, errors.Is no longer
	// recognises the error.
	err = bank.Classify(err) // shortens it, because the history stores it
	if errors.Is(err, bank.ErrRejected) {
		return temporal.NewNonRetryableApplicationError(err.Error(), AccountRejected, nil)
	}
	if errors.Is(err, bank.ErrUnexpected) {
		return temporal.NewApplicationError(err.Error(), unexpectedError)
	}
	return err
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

// hasType reports whether one of err's causes is an ApplicationError of that type.
func hasType(err error, errorType string) bool {
	for ; err != nil; err = errors.Unwrap(err) {
		var cause *temporal.ApplicationError
		if errors.As(err, &cause) && cause.Type() == errorType {
			return true
		}
	}
	return false
}

// isBug reports whether err comes from a panic, or from an error of no known kind.
func isBug(err error) bool {
	var panicked *temporal.PanicError
	return errors.As(err, &panicked) || hasType(err, unexpectedError)
}

// stopped reports whether a child was cancelled or terminated.
func stopped(err error) bool {
	return temporal.IsCanceledError(err) || temporal.IsTerminatedError(err)
}
