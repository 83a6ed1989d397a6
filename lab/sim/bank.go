package sim

import (
	"context"
	"fmt"
	"hash/maphash"
	"sort"
	"sync"
	"time"

	"temporallab/lab/bank"
)

// Bank is a simulated bank. It is safe for concurrent use, and works inside a
// testing/synctest bubble, where its latencies take no real time.
type Bank struct {
	Config

	mu       sync.Mutex
	scripts  map[int]*script
	holdAll  bool
	down     bool
	released chan struct{} // closed and replaced whenever a hold is lifted
	observer func(Call)

	ledgers  map[string]*ledger // by period
	keys     map[uint64]bool    // hashes of the idempotency keys, to stay small
	keySeed  maphash.Seed
	inFlight map[int]int // calls under way, by account
	peak     int
	calls    int
}

var _ bank.Operations = (*Bank)(nil)

// NewBank returns a bank with an empty ledger.
func NewBank(config Config) *Bank {
	return &Bank{
		Config:   config,
		scripts:  map[int]*script{},
		released: make(chan struct{}),
		ledgers:  map[string]*ledger{},
		keys:     map[uint64]bool{},
		keySeed:  maphash.MakeSeed(),
		inFlight: map[int]int{},
	}
}

// All returns the accounts that are open, in order.
func (b *Bank) All() []bank.Account { return b.page("", b.Accounts) }

// ListAccounts implements bank.Bank.
func (b *Bank) ListAccounts(ctx context.Context, afterID string, limit int) ([]bank.Account, error) {
	if err := b.answer(ctx, Call{Method: "ListAccounts", Account: -1}); err != nil {
		return nil, err
	}
	return b.page(afterID, limit), nil
}

func (b *Bank) page(afterID string, limit int) []bank.Account {
	b.mu.Lock()
	defer b.mu.Unlock()
	var page []bank.Account
	first := sort.Search(b.Accounts, func(n int) bool { return ID(n) > afterID })
	for n := first; n < b.Accounts && len(page) < limit; n++ {
		if !b.scriptOf(n).closed {
			page = append(page, b.Account(n))
		}
	}
	return page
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
	if credit.IdempotencyKey != "" && b.keys[key] {
		b.entry(credit.Period, n).Repeats++
		return nil
	}
	b.keys[key] = true
	b.ledger(credit.Period).pay(n, credit.Amount)
	if s := b.scriptOf(n); s.loseReply {
		s.loseReply = false
		return fmt.Errorf("credit %s: no reply: %w", credit.AccountID, bank.ErrUnavailable)
	}
	return nil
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
		b.ledger(period).file(n, failure.Reason)
	}
	return nil
}

func (b *Bank) exists(n int) bool { return n >= 0 && n < b.Accounts }

// answer counts a call, shows it to the observer and fails it if the bank is down.
func (b *Bank) answer(ctx context.Context, call Call) error {
	b.mu.Lock()
	b.calls++
	observer := b.observer
	b.mu.Unlock()
	if observer != nil {
		observer(call)
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.down {
		return fmt.Errorf("%s: %w", call.Method, bank.ErrUnavailable)
	}
	return ctx.Err()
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
	opens := method == "InterestDue" || method == "LoadProfile"
	if !b.enter(period, n, opens) {
		return traits{}, fmt.Errorf("%s: too many requests: %w", accountID, bank.ErrUnavailable)
	}
	defer b.leave(n)

	if opens {
		if err := b.awaitRelease(ctx, n); err != nil {
			return traits{}, err
		}
	}
	if err := sleep(ctx, latencyOf(method, n, t.latency)); err != nil {
		return traits{}, err
	}
	return t, b.trouble(period, n, t, opens)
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

func (b *Bank) enter(period string, n int, opens bool) (admitted bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.MaxInFlight > 0 && len(b.inFlight) >= b.MaxInFlight {
		return false
	}
	if opens {
		b.entry(period, n).Starts++
	}
	b.inFlight[n]++
	b.peak = max(b.peak, len(b.inFlight))
	return true
}

func (b *Bank) leave(n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.inFlight[n]--; b.inFlight[n] == 0 {
		delete(b.inFlight, n)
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
