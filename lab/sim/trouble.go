package sim

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"temporallab/lab/bank"
)

// script is the trouble planned for one account. Holds, failures and panics
// strike its first call: InterestDue, or LoadProfile in lesson 2.
type script struct {
	held, rejected, panics, loseReply, needsApproval bool
	closed, everClosed                               bool
	failuresLeft                                     int
}

// scriptOf returns an account's script, or an empty one that is not kept.
func (b *Bank) scriptOf(n int) *script {
	if s, ok := b.scripts[n]; ok {
		return s
	}
	return &script{held: b.holdAll}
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
func (b *Bank) HoldAll() { b.setHoldAll(true) }

// ReleaseAll releases every account.
func (b *Bank) ReleaseAll() { b.setHoldAll(false) }

func (b *Bank) setHoldAll(held bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.holdAll = held
	for _, s := range b.scripts {
		s.held = held
	}
	b.wakeHeld()
}

// Reject makes the bank answer bank.ErrRejected for these accounts.
func (b *Bank) Reject(accounts ...int) { b.plan(accounts, func(s *script) { s.rejected = true }) }

// Accept undoes Reject.
func (b *Bank) Accept(accounts ...int) { b.plan(accounts, func(s *script) { s.rejected = false }) }

// Fail makes the bank answer bank.ErrUnavailable this many times for each account.
func (b *Bank) Fail(times int, accounts ...int) {
	b.plan(accounts, func(s *script) { s.failuresLeft = times })
}

// LoseReply makes each account's Credit pay and then report bank.ErrUnavailable, once.
func (b *Bank) LoseReply(accounts ...int) { b.plan(accounts, func(s *script) { s.loseReply = true }) }

// Panic makes calls for these accounts panic, as a bug in a client library would.
func (b *Bank) Panic(accounts ...int) { b.plan(accounts, func(s *script) { s.panics = true }) }

// RequireApproval sets NeedsApproval in these accounts' profiles.
func (b *Bank) RequireApproval(accounts ...int) {
	b.plan(accounts, func(s *script) { s.needsApproval = true })
}

// Close takes accounts out of ListAccounts and rejects them. An account that
// was ever closed is not counted as lost, since a batch may rightly miss it.
func (b *Bank) Close(accounts ...int) {
	b.plan(accounts, func(s *script) { s.closed, s.everClosed = true, true })
}

// Open undoes Close. To open an account during a batch, close it before.
func (b *Bank) Open(accounts ...int) { b.plan(accounts, func(s *script) { s.closed = false }) }

// SetDown starts or ends an outage, in which every call gets bank.ErrUnavailable.
func (b *Bank) SetDown(down bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.down = down
}

// Call is a call to the bank.
type Call struct {
	Method  string
	Period  string
	Account int // -1 if the call is not about one account
}

// Observe has every call shown to observer before the bank answers it, on the
// caller's goroutine. The observer may change the script, or block.
func (b *Bank) Observe(observer func(Call)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.observer = observer
}

// InFlight returns the accounts that have a call under way, in order.
func (b *Bank) InFlight() []int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.inFlight))
}

// Peak is the most accounts that were ever in flight together.
func (b *Bank) Peak() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.peak
}

// Calls is how many calls the bank has had, failed ones included.
func (b *Bank) Calls() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.calls
}

func (b *Bank) awaitRelease(ctx context.Context, n int) error {
	for {
		b.mu.Lock()
		held, released := b.scriptOf(n).held, b.released
		b.mu.Unlock()
		if !held {
			return nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// trouble plays an account's script at the end of a call.
func (b *Bank) trouble(period string, n int, t traits, opens bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch s := b.scriptOf(n); {
	case b.down:
		return fmt.Errorf("%s: %w", ID(n), bank.ErrUnavailable)
	case opens && s.failuresLeft > 0:
		s.failuresLeft--
		return fmt.Errorf("%s timed out: %w", ID(n), bank.ErrUnavailable)
	case opens && s.panics:
		b.entry(period, n).Bad = true
		panic("the bank's client cannot parse " + ID(n))
	case s.rejected || s.closed || t.frozen:
		b.entry(period, n).Bad = true
		return fmt.Errorf("%s is frozen: %w", ID(n), bank.ErrRejected)
	case s.needsApproval:
		b.entry(period, n).Bad = true
	}
	return nil
}
