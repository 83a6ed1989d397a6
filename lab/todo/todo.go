// Package todo marks the places that are not written yet.
package todo

import "go.temporal.io/sdk/temporal"

// ErrorType is the type of the ApplicationError that a stub returns.
const ErrorType = "NotWritten"

// NotWritten is what a stub returns. It is not retryable, so a stub fails in
// one line and at once, where a plain error or a panic would be retried.
func NotWritten(function string) error {
	return temporal.NewNonRetryableApplicationError(function+" is not written yet", ErrorType, nil)
}

// Guess stands where the learner has yet to predict a number.
const Guess = -1
