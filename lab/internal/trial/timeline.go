package trial

import (
	"context"
	"sync"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
)

// MaxSpans is the most accounts that a timeline follows, however large the run.
const MaxSpans = 250

// Span is when the bank saw one account, in seconds since the run began.
type Span struct {
	Account    int
	Start, End float64 // from its first call to its last credit or filing; equal if it had neither
	Outcome    Outcome
}

// Outcome is what became of an account.
type Outcome string

// The outcomes.
const (
	Credited      Outcome = "credited"
	Failed        Outcome = "failed"
	Repeated      Outcome = "repeated"
	CreditedTwice Outcome = "credited twice"
	Lost          Outcome = "lost"
)

func outcome(entry sim.Entry) Outcome {
	switch {
	case entry.Credits > 1:
		return CreditedTwice
	case entry.Credits == 1 && entry.Repeats > 0:
		return Repeated
	case entry.Credits == 1:
		return Credited
	case entry.Recorded:
		return Failed
	}
	return Lost
}

// timeline follows every stride-th account.
type timeline struct {
	stride int
	mu     sync.Mutex
	seen   []struct{ first, last time.Time }
}

func newTimeline(accounts int) *timeline {
	stride := (accounts + MaxSpans - 1) / MaxSpans
	return &timeline{stride: stride, seen: make([]struct{ first, last time.Time }, (accounts+stride-1)/stride)}
}

func (t *timeline) see(accountID string) {
	n := sim.Number(accountID)
	if n < 0 || n%t.stride != 0 || n/t.stride >= len(t.seen) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	seen := &t.seen[n/t.stride]
	if seen.last = time.Now(); seen.first.IsZero() {
		seen.first = seen.last
	}
}

func (t *timeline) spans(began time.Time, entry func(n int) sim.Entry) []Span {
	t.mu.Lock()
	defer t.mu.Unlock()
	spans := make([]Span, len(t.seen))
	for i, seen := range t.seen {
		spans[i] = Span{Account: i * t.stride, Outcome: outcome(entry(i * t.stride))}
		if !seen.first.IsZero() {
			spans[i].Start, spans[i].End = seen.first.Sub(began).Seconds(), seen.last.Sub(began).Seconds()
		}
	}
	return spans
}

// watchedBank is the bank as one worker sees it. It notes the calls that open
// and settle an account.
type watchedBank struct {
	bank.Operations
	batch *batch
	busy  func()
}

func (w watchedBank) open(ctx context.Context, accountID string) {
	w.busy()
	w.batch.timeline.see(accountID)
	if w.batch.SlowBy > 0 && sim.Number(accountID) == w.batch.SlowAccount {
		pause(ctx, w.batch.SlowBy) // if ctx ends, the bank says so
	}
}

func (w watchedBank) InterestDue(ctx context.Context, period, accountID string) (bank.Cents, error) {
	w.open(ctx, accountID)
	return w.Operations.InterestDue(ctx, period, accountID)
}

func (w watchedBank) LoadProfile(ctx context.Context, period, accountID string) (bank.Profile, error) {
	w.open(ctx, accountID)
	return w.Operations.LoadProfile(ctx, period, accountID)
}

func (w watchedBank) Credit(ctx context.Context, credit bank.Credit) error {
	defer w.batch.timeline.see(credit.AccountID)
	return w.Operations.Credit(ctx, credit)
}

func (w watchedBank) RecordFailure(ctx context.Context, period string, failure bank.Failure) error {
	defer w.batch.timeline.see(failure.AccountID)
	return w.Operations.RecordFailure(ctx, period, failure)
}
