package sim

import (
	"context"
	"slices"
	"time"
)

// visit is a call about one account that is under way.
type visit struct {
	ctx     context.Context
	account int
}

// awaited is false once the caller has given up. The deadline is read too, because in simulated
// time the caller's own timer fires in the same instant, and may do so before the context ends.
func (v *visit) awaited() bool {
	deadline, limited := v.ctx.Deadline()
	return v.ctx.Err() == nil && (!limited || time.Now().Before(deadline))
}

func (b *Bank) enter(v *visit, period string, opens bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.MaxInFlight > 0 && b.worksOn(b.MaxInFlight) {
		return b.refuse(b.id(v.account) + ": too many requests")
	}
	if opens && b.MaxRate > 0 && !b.turns.Allow() {
		return b.refuse(b.id(v.account) + ": over the rate limit")
	}
	if opens {
		b.entry(period, v.account).Starts++
	}
	b.inFlight[v] = true
	if b.worksOn(b.peak + 1) {
		b.peak++
	}
	return nil
}

func (b *Bank) leave(v *visit) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.inFlight, v)
}

// worksOn reports whether callers are waiting for so many accounts, or more.
func (b *Bank) worksOn(accounts int) bool {
	return len(b.inFlight) >= accounts && len(b.accountsOf((*visit).awaited)) >= accounts
}

func (b *Bank) accountsOf(counts func(*visit) bool) (accounts []int) {
	for v := range b.inFlight {
		if counts(v) {
			accounts = append(accounts, v.account)
		}
	}
	slices.Sort(accounts)
	return slices.Compact(accounts)
}

// InFlight returns the accounts that have a call under way, in order.
func (b *Bank) InFlight() []int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.accountsOf(func(*visit) bool { return true })
}

// Peak is the most accounts for which callers were ever waiting together.
func (b *Bank) Peak() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.peak
}
