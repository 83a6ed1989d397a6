package children

import (
	"errors"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

// AccountRejected is the type of an ApplicationError that speaks about one
// account, and not about the bank or the batch.
const AccountRejected = "AccountRejected"

const (
	bankUnavailable = "BankUnavailable"
	bankBroken      = "BankBroken" // SetAside uses this type too
)

// classify turns the bank's error into a short one that Temporal can act on. Only
// its text and its type name survive the trip to a workflow.
func classify(err error) error {
	err = bank.Classify(err)
	switch {
	case errors.Is(err, bank.ErrRejected):
		return rejection(err.Error())
	case errors.Is(err, bank.ErrUnavailable):
		return temporal.NewApplicationErrorWithCause("the call got no answer", bankUnavailable, err)
	}
	return err
}

func rejection(reason string) error {
	return temporal.NewNonRetryableApplicationError(reason, AccountRejected, nil)
}

// messageOf finds the ApplicationError of a type in a chain. errors.As would stop
// at the first one, which may only be a wrapper.
func messageOf(err error, errType string) (message string, found bool) {
	for ; err != nil; err = errors.Unwrap(err) {
		if app, ok := err.(*temporal.ApplicationError); ok && app.Type() == errType {
			return app.Message(), true
		}
	}
	return "", false
}

// mayPass tells an outage or a lost worker from a bug.
func mayPass(err error) bool {
	_, unavailable := messageOf(err, bankUnavailable)
	return unavailable || temporal.IsTimeoutError(err)
}
