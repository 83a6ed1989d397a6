package bank

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"strings"
	"time"
)

// Guard makes a bank's client safe to call. Every call returns within the
// timeout, as ErrUnavailable if the bank has not answered. A panic becomes
// ErrUnexpected, and every error goes through Classify.
func Guard(b Bank, timeout time.Duration) Bank { return guard{b, timeout} }

type guard struct {
	bank    Bank
	timeout time.Duration
}

func (g guard) ListAccounts(ctx context.Context, afterID string, limit int) ([]Account, error) {
	return guarded(ctx, g.timeout, func(ctx context.Context) ([]Account, error) { return g.bank.ListAccounts(ctx, afterID, limit) })
}

func (g guard) InterestDue(ctx context.Context, period, accountID string) (Cents, error) {
	return guarded(ctx, g.timeout, func(ctx context.Context) (Cents, error) { return g.bank.InterestDue(ctx, period, accountID) })
}

func (g guard) Credit(ctx context.Context, credit Credit) error {
	_, err := guarded(ctx, g.timeout, func(ctx context.Context) (none, error) { return none{}, g.bank.Credit(ctx, credit) })
	return err
}

func (g guard) Paid(ctx context.Context, idempotencyKey string) (Cents, bool, error) {
	type payment struct {
		amount Cents
		paid   bool
	}
	p, err := guarded(ctx, g.timeout, func(ctx context.Context) (p payment, err error) {
		p.amount, p.paid, err = g.bank.Paid(ctx, idempotencyKey)
		return p, err
	})
	return p.amount, p.paid, err
}

func (g guard) RecordFailure(ctx context.Context, period string, failure Failure) error {
	_, err := guarded(ctx, g.timeout, func(ctx context.Context) (none, error) { return none{}, g.bank.RecordFailure(ctx, period, failure) })
	return err
}

type none struct{}

type answer[T any] struct {
	value T
	err   error
}

// guarded makes the call on a goroutine of its own, so that even a client that
// ignores its context cannot hold up the caller for longer than the timeout.
func guarded[T any](ctx context.Context, timeout time.Duration, call func(context.Context) (T, error)) (T, error) {
	callCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	answers := make(chan answer[T], 1)
	go func() {
		var a answer[T]
		defer func() {
			if value := recover(); value != nil {
				a.err = Classify(fmt.Errorf("panic at %s: %v", panicPlace(), value))
			}
			answers <- a
		}()
		a.value, a.err = call(callCtx)
		a.err = Classify(a.err) // here, because an error's own methods can panic too
	}()

	var a answer[T]
	select {
	case a = <-answers:
	case <-time.After(timeout):
		<-callCtx.Done()
		a.err = callCtx.Err()
	}
	switch {
	case a.err != nil && ctx.Err() != nil:
		return a.value, ctx.Err()
	case a.err != nil && callCtx.Err() != nil: // whatever the client calls it, this is our timeout
		return a.value, fmt.Errorf("%w within %v", errNoAnswer, timeout)
	}
	return a.value, a.err
}

// panicPlace is the file and line of the panic that its caller has just recovered.
func panicPlace() string {
	const thisAndItsCaller = 3
	callers := make([]uintptr, 8)
	frames := runtime.CallersFrames(callers[:runtime.Callers(thisAndItsCaller, callers)])
	for {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		}
	}
}
