package sim

import (
	"context"
	"fmt"
	"hash/maphash"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"temporallab/lab/bank"
)

// Bank is a simulated bank. It is safe for concurrent use, and works inside a
// testing/synctest bubble, where its latencies take no real time.
type Bank struct {
	Config

	mu         sync.Mutex
	scripts    map[int]*script
	everyone   script // of the accounts that have none of their own
	outage     outage
	pages      pageScript
	cues       []cue
	released   chan struct{} // closed and replaced whenever a hold is lifted
	observer   func(Call)
	hooks      []Hook
	correction bank.BasisPoints // added to every rate

	ledgers  map[string]*ledger    // by period
	keys     map[uint64]bank.Cents // by the hash of an idempotency key, to stay small
	keySeed  maphash.Seed
	hidden   map[uint64]bool // keys of which Paid cannot say anything
	inFlight map[*visit]bool
	turns    *rate.Limiter // for MaxRate
	peak     int
	calls    int
	refused  int
	pace     pace
}

var _ bank.Operations = (*Bank)(nil)

// NewBank returns a bank with an empty ledger.
func NewBank(config Config) *Bank {
	return &Bank{
		Config:   config,
		scripts:  map[int]*script{},
		released: make(chan struct{}),
		ledgers:  map[string]*ledger{},
		keys:     map[uint64]bank.Cents{},
		hidden:   map[uint64]bool{},
		keySeed:  maphash.MakeSeed(),
		inFlight: map[*visit]bool{},
		turns:    rate.NewLimiter(rate.Limit(config.MaxRate), 1+int(config.MaxRate)),
	}
}

// InterestDue implements bank.Bank.
func (b *Bank) InterestDue(ctx context.Context, period, accountID string) (bank.Cents, error) {
	t, err := b.serve(ctx, "InterestDue", period, accountID)
	return t.interest(), err
}

// Credit implements bank.Bank.
func (b *Bank) Credit(ctx context.Context, credit bank.Credit) error {
	if _, err := b.serve(ctx, "Credit", credit.Period, credit.AccountID); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	n := Number(credit.AccountID)
	key := maphash.String(b.keySeed, credit.IdempotencyKey)
	if _, seen := b.keys[key]; seen && credit.IdempotencyKey != "" {
		b.entry(credit.Period, n).Repeats++
		return nil
	}
	b.keys[key] = credit.Amount
	entry := b.settle(credit.Period, n)
	entry.Credits++
	entry.Paid += credit.Amount
	return b.troubleAfterPaying(entry, n, key)
}

// Paid implements bank.Bank.
func (b *Bank) Paid(ctx context.Context, idempotencyKey string) (bank.Cents, bool, error) {
	if err := b.answer(ctx, Call{Method: "Paid", Account: -1, subject: idempotencyKey}); err != nil {
		return 0, false, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	key := maphash.String(b.keySeed, idempotencyKey)
	if b.hidden[key] {
		return 0, false, b.refuse("the record of " + idempotencyKey + " cannot be read")
	}
	amount, paid := b.keys[key]
	if idempotencyKey == "" {
		return 0, false, nil // it names no credit
	}
	return amount, paid, nil
}

// RecordFailure implements bank.Bank.
func (b *Bank) RecordFailure(ctx context.Context, period string, failure bank.Failure) error {
	n := Number(failure.AccountID)
	if err := b.answer(ctx, Call{Method: "RecordFailure", Period: period, Account: n}); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.exists(n) {
		entry := b.settle(period, n)
		entry.Recorded, entry.HasReason, entry.SaysPaid = true, failure.Reason != "", strings.Contains(strings.ToLower(failure.Reason), "paid")
	}
	return nil
}

func (b *Bank) exists(n int) bool { return n >= 0 && n < b.Accounts }

// answer counts a call, shows it to the observer and fails it if the bank is down.
func (b *Bank) answer(ctx context.Context, call Call) error {
	b.mu.Lock()
	b.calls++
	observer, hooks, cues := b.observer, b.hooks, b.dueCues()
	b.mu.Unlock()
	for _, cue := range cues {
		cue.act()
	}
	if observer != nil {
		observer(call)
	}
	for _, hook := range hooks {
		if err := hook(ctx, call); err != nil {
			return err
		}
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.outage.stops(call.Method) && ctx.Err() == nil {
		return b.refuse(call.Method)
	}
	return ctx.Err()
}

// refuse counts a call that gets bank.ErrUnavailable.
func (b *Bank) refuse(what string) error {
	b.refused++
	return fmt.Errorf("%s: %w", what, bank.ErrUnavailable)
}

// serve does what every call about one account has in common.
func (b *Bank) serve(ctx context.Context, method, period, accountID string) (traits, error) {
	n := Number(accountID)
	if err := b.answer(ctx, Call{Method: method, Period: period, Account: n}); err != nil {
		return traits{}, err
	}
	if !b.exists(n) {
		return traits{}, fmt.Errorf("%q is unknown: %w", accountID, bank.ErrRejected)
	}
	t := b.traits(n)
	t.rate += b.rateCorrection()
	opens := method == "InterestDue" || method == "LoadProfile"
	v := &visit{ctx, n}
	if err := b.enter(v, period, opens); err != nil {
		return traits{}, err
	}
	defer b.leave(v)

	if opens {
		if err := b.awaitRelease(ctx, period, n); err != nil {
			return traits{}, err
		}
	}
	if err := sleep(ctx, latencyOf(method, n, t.latency)); err != nil {
		return traits{}, err
	}
	return t, b.trouble(Call{Method: method, Period: period, Account: n}, t, opens)
}

// latencyOf shares out an account's latency, so that it takes as long in
// lesson 2's many calls as in the other lessons' InterestDue.
func latencyOf(method string, n int, total time.Duration) time.Duration {
	switch method {
	case "InterestDue":
		return total
	case "Credit":
		return 0
	default:
		const withoutLatency = 2 // MonthlyInterest and Credit
		return total / time.Duration(Operations(n)-withoutLatency)
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
