package banktest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"temporallab/lab/bank"
)

const (
	checkTimeout = 2 * time.Minute
	amount       = bank.Cents(1234)
	unknownID    = "no-such-account"
	nextPeriod   = "2027-02"
)

// reporter is the part of testing.T that a check uses.
type reporter interface {
	Context() context.Context
	Helper()
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// checker checks one promise on one bank.
type checker struct {
	Fixture
	t       reporter
	ctx     context.Context
	promise string
}

func (p promise) verify(t reporter, f Fixture) {
	if f.Bank == nil || f.Received == nil || f.Failures == nil || f.Freeze == nil || f.Close == nil {
		t.Fatalf("banktest: a Fixture needs Bank, Received, Failures, Freeze and Close")
	}
	if len(f.Accounts) != accountCount {
		t.Fatalf("banktest: the Fixture has %d Accounts, and %d were asked for", len(f.Accounts), accountCount)
	}
	ctx, cancel := context.WithTimeout(t.Context(), checkTimeout)
	defer cancel()
	p.check(checker{f, t, ctx, p.text})
}

func (c checker) failf(format string, args ...any) {
	c.t.Helper()
	c.t.Fatalf("broken promise: %s\n%s", c.promise, fmt.Sprintf(format, args...))
}

// during runs check in the trouble that one of the Fixture's optional functions begins.
func (c checker) during(field string, begin func() (end func()), check func()) {
	c.t.Helper()
	if begin == nil {
		c.t.Skipf("not checked, because Fixture.%s is nil: %s", field, c.promise)
	}
	end := begin()
	defer end()
	check()
}

func creditFor(id string) bank.Credit {
	return bank.Credit{IdempotencyKey: bank.CreditKey(Period, id), Period: Period, AccountID: id, Amount: amount}
}

func (c checker) pay(credit bank.Credit) {
	c.t.Helper()
	if err := c.Bank.Credit(c.ctx, credit); err != nil {
		c.failf("Credit(%+v) failed: %v", credit, err)
	}
}

// payAfterTrouble retries as a batch does, since a client may need to connect again.
func (c checker) payAfterTrouble(credit bank.Credit) {
	c.t.Helper()
	err := bank.Retry(c.ctx, func() int { return 0 }, func() error { return bank.Classify(c.Bank.Credit(c.ctx, credit)) })
	if err != nil {
		c.failf("Credit(%+v) still fails after the trouble has ended: %v", credit, err)
	}
}

func (c checker) wantReceived(id string, want bank.Cents, when string) {
	c.t.Helper()
	if got := c.Received(id); got != want {
		c.failf("%s, account %q has received %d cents, and should have %d", when, id, got, want)
	}
}

// wantPaid takes 0 to mean that the key was not paid.
func (c checker) wantPaid(key string, want bank.Cents, when string) {
	c.t.Helper()
	got, paid, err := c.Bank.Paid(c.ctx, key)
	if err != nil || paid != (want != 0) || (paid && got != want) {
		c.failf("%s, Paid(%q) returned (%d, %t, %v), and should return (%d, %t, <nil>)", when, key, got, paid, err, want, want != 0)
	}
}

// unavailable judges an error as a batch does, so a network error counts too.
func unavailable(err error) bool { return errors.Is(bank.Classify(err), bank.ErrUnavailable) }

type call struct {
	method string
	run    func(context.Context) error
}

// everyCall has one call of each of the bank's methods, for one account.
func (c checker) everyCall(id string) []call {
	return []call{
		{"ListAccounts", func(ctx context.Context) error { _, err := c.Bank.ListAccounts(ctx, "", 1); return err }},
		{"InterestDue", func(ctx context.Context) error { _, err := c.Bank.InterestDue(ctx, Period, id); return err }},
		c.creditCall(creditFor(id)),
		{"Paid", func(ctx context.Context) error { _, _, err := c.Bank.Paid(ctx, bank.CreditKey(Period, id)); return err }},
		{"RecordFailure", func(ctx context.Context) error {
			return c.Bank.RecordFailure(ctx, Period, bank.Failure{AccountID: id, Reason: "a test"})
		}},
	}
}

func (c checker) creditCall(credit bank.Credit) call {
	return call{"Credit", func(ctx context.Context) error { return c.Bank.Credit(ctx, credit) }}
}
