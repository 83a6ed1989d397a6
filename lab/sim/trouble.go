package sim

import (
	"context"
	"fmt"
	"math"
	"strings"

	"temporallab/lab/bank"
)

// script is the trouble planned for one account. Holds, failures and panics
// strike its first call: InterestDue, or LoadProfile in lesson 2.
type script struct {
	held, rejected, panics, loseReply, needsApproval bool
	closed, everClosed                               bool
	failuresLeft, hangsLeft                          int
	stuck, creditStuck, creditPanics, longErrors     bool
	afterPaying                                      Mishap
}

// scriptOf returns an account's script, or a copy of everyone's that is not kept.
func (b *Bank) scriptOf(n int) *script {
	if s, ok := b.scripts[n]; ok {
		return s
	}
	s := b.everyone
	return &s
}

// planAll changes the script of every account.
func (b *Bank) planAll(change func(*script)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change(&b.everyone)
	for _, s := range b.scripts {
		change(s)
	}
	b.wakeHeld()
}

func (b *Bank) plan(accounts []int, change func(*script)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, n := range accounts {
		b.scripts[n] = b.scriptOf(n)
		change(b.scripts[n])
	}
	b.wakeHeld()
}

func (b *Bank) wakeHeld() {
	close(b.released)
	b.released = make(chan struct{})
}

// Hold makes calls for these accounts wait until they are released.
func (b *Bank) Hold(accounts ...int) { b.plan(accounts, func(s *script) { s.held = true }) }

// Release lets calls for these accounts go on, also after HoldAll.
func (b *Bank) Release(accounts ...int) { b.plan(accounts, func(s *script) { s.held = false }) }

// HoldAll holds every account.
func (b *Bank) HoldAll() { b.planAll(func(s *script) { s.held = true }) }

// ReleaseAll releases every account.
func (b *Bank) ReleaseAll() { b.planAll(func(s *script) { s.held = false }) }

// Hang makes the next call for each account wait until its caller gives up.
func (b *Bank) Hang(accounts ...int) { b.plan(accounts, func(s *script) { s.hangsLeft++ }) }

// HangAlways is Hang for every call, for ever.
func (b *Bank) HangAlways(accounts ...int) {
	b.plan(accounts, func(s *script) { s.hangsLeft, s.stuck = math.MaxInt, true })
}

// Reject makes the bank answer bank.ErrRejected for these accounts.
func (b *Bank) Reject(accounts ...int) { b.plan(accounts, func(s *script) { s.rejected = true }) }

// Accept undoes Reject.
func (b *Bank) Accept(accounts ...int) { b.plan(accounts, func(s *script) { s.rejected = false }) }

// Fail makes the bank answer bank.ErrUnavailable this many times for each account.
func (b *Bank) Fail(times int, accounts ...int) {
	b.plan(accounts, func(s *script) { s.failuresLeft = times })
}

// Stick makes the bank answer bank.ErrUnavailable for these accounts, for ever.
func (b *Bank) Stick(accounts ...int) { b.plan(accounts, func(s *script) { s.stuck = true }) }

// StickCredit is Stick for Credit alone.
func (b *Bank) StickCredit(accounts ...int) {
	b.plan(accounts, func(s *script) { s.creditStuck = true })
}

// LongErrors adds 3 MB of text to these accounts' rejections, timeouts and panics.
func (b *Bank) LongErrors(accounts ...int) { b.plan(accounts, func(s *script) { s.longErrors = true }) }

// Mishap is why the caller does not learn of a credit that was paid.
type Mishap int

// The mishaps.
const (
	ReplyLost    Mishap = iota + 1
	ClientPanics        // on reading the reply
	RecordLost          // the reply is lost, and Paid cannot say either
)

// FreezeAfterPaying has each account's Credit pay and meet the mishap. From then on the account is rejected.
func (b *Bank) FreezeAfterPaying(mishap Mishap, accounts ...int) {
	b.plan(accounts, func(s *script) { s.afterPaying = mishap })
}

// LoseReply makes each account's Credit pay and then report bank.ErrUnavailable, once.
func (b *Bank) LoseReply(accounts ...int) { b.plan(accounts, func(s *script) { s.loseReply = true }) }

// Panic makes calls for these accounts panic, as a bug in a client library would.
func (b *Bank) Panic(accounts ...int) { b.plan(accounts, func(s *script) { s.panics = true }) }

// PanicAll is Panic for every account.
func (b *Bank) PanicAll() { b.planAll(func(s *script) { s.panics = true }) }

// RequireApproval sets NeedsApproval in these accounts' profiles.
func (b *Bank) RequireApproval(accounts ...int) {
	b.plan(accounts, func(s *script) { s.needsApproval = true })
}

// CorrectRates raises every rate, as a bank does that has found a mistake. What is paid stays paid.
func (b *Bank) CorrectRates() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.correction += 50
}

func (b *Bank) rateCorrection() bank.BasisPoints {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.correction
}

// Close takes accounts out of ListAccounts and rejects them. An account that
// was ever closed is not counted as lost, since a batch may rightly miss it.
func (b *Bank) Close(accounts ...int) {
	b.plan(accounts, func(s *script) { s.closed, s.everClosed = true, true })
}

// Open undoes Close. To open an account during a batch, close it before.
func (b *Bank) Open(accounts ...int) { b.plan(accounts, func(s *script) { s.closed = false }) }

func (b *Bank) awaitRelease(ctx context.Context, period string, n int) error {
	for {
		b.mu.Lock()
		s, released := b.scriptOf(n), b.released
		held, hangs := s.held, s.hangsLeft > 0
		if hangs {
			s.hangsLeft--
			released = nil
			b.entry(period, n).Bad = b.entry(period, n).Bad || s.stuck
		}
		b.mu.Unlock()
		if !held && !hangs {
			return nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

const panicText = "the bank's client cannot parse "

// trouble plays an account's script at the end of a call.
func (b *Bank) trouble(call Call, t traits, opens bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	s, entry := b.scriptOf(call.Account), b.entry(call.Period, call.Account)
	name := func() string {
		if s.longErrors {
			return "the bank's log says: " + strings.Repeat("blah ", 600_000) + b.id(call.Account)
		}
		return b.id(call.Account)
	}
	switch {
	case b.outage.stops(call.Method):
		return b.refuse(name())
	case opens && s.failuresLeft > 0:
		s.failuresLeft--
		return b.refuse(name() + " timed out")
	case s.stuck || (s.creditStuck && call.Method == "Credit"):
		entry.Bad = true
		return b.refuse(name() + " timed out")
	case (opens && s.panics) || (s.creditPanics && call.Method == "Credit" && entry.Credits == 0):
		entry.Bad = true
		panic(panicText + name())
	case s.rejected || s.closed || t.frozen:
		entry.Bad = true
		return fmt.Errorf("%s is frozen: %w", name(), bank.ErrRejected)
	case s.needsApproval:
		entry.Bad = true
	}
	entry.noteOperation(call.Method)
	return nil
}

// troubleAfterPaying plays an account's script when its credit has been paid.
func (b *Bank) troubleAfterPaying(entry *Entry, n int, key uint64) error {
	s := b.scriptOf(n)
	if !s.loseReply && s.afterPaying == 0 {
		return nil
	}
	s.loseReply, s.rejected = false, s.afterPaying != 0
	switch s.afterPaying {
	case ClientPanics:
		panic(panicText + "the reply for " + b.id(n))
	case RecordLost:
		entry.Hidden, b.hidden[key] = true, true
	}
	return b.refuse("credit " + b.id(n) + ": no reply")
}
