package bank

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
)

// This package's helpers add these to the bank's own two errors.
var (
	// ErrUnexpected is a panic, or an error that the bank's client did not classify.
	ErrUnexpected = errors.New("unexpected error")

	// ErrStuck means that a call keeps failing for one account and works for others.
	ErrStuck = errors.New("it keeps failing while other accounts work")

	// ErrBroken is trouble that waiting will not fix. Fail the batch.
	ErrBroken = errors.New("the bank or its client is broken")

	errNoAnswer = fmt.Errorf("%w: no answer", ErrUnavailable)
)

const maxErrorBytes = 500

// Classify returns a short copy of a call's error. The copy is ErrRejected,
// ErrUnavailable or ErrUnexpected. It has no causes, because Temporal would
// store those too, and they can be of any size.
func Classify(err error) error {
	var network net.Error // context.DeadlineExceeded is one too
	kind := ErrUnexpected
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrRejected):
		kind = ErrRejected
	case errors.Is(err, ErrUnavailable), errors.As(err, &network), errors.Is(err, context.Canceled),
		errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		kind = ErrUnavailable
	}
	return callError{kind, clip(err.Error(), maxErrorBytes)}
}

// ShortenPanic lets a panic go on, with a value that fits in a payload. Defer it
// in an activity that calls the bank without Guard.
func ShortenPanic() {
	if value := recover(); value != nil {
		panic(clip(fmt.Sprint(value), maxErrorBytes))
	}
}

type callError struct {
	kind error
	text string
}

func (e callError) Error() string        { return e.text }
func (e callError) Is(target error) bool { return target == e.kind }

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.Clone(strings.ToValidUTF8(text[:bytes], "")) // a clone lets the long text be freed
}
