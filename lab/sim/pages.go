package sim

import (
	"context"
	"slices"
	"time"

	"temporallab/lab/bank"
)

// PageFault is a way in which ListAccounts breaks its promise.
type PageFault string

// The faults.
const (
	RepeatsCursor PageFault = "begins each page with the last account of the page before"
	StartsOver    PageFault = "goes back to the first account after the last"
	LosesOrder    PageFault = "sends each page backwards"
	IgnoresLimit  PageFault = "sends more accounts than it was asked for"
)

type pageScript struct {
	delay     time.Duration
	hangsLeft int
	fault     PageFault
}

func (b *Bank) planPages(change func(*pageScript)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change(&b.pages)
}

// SlowPages makes every ListAccounts take this long.
func (b *Bank) SlowPages(d time.Duration) { b.planPages(func(s *pageScript) { s.delay = d }) }

// HangPage makes the next ListAccounts wait until its caller gives up.
func (b *Bank) HangPage() { b.planPages(func(s *pageScript) { s.hangsLeft++ }) }

// BreakPages gives ListAccounts a fault.
func (b *Bank) BreakPages(fault PageFault) { b.planPages(func(s *pageScript) { s.fault = fault }) }

// All returns the accounts that are open, in order.
func (b *Bank) All() []bank.Account { return b.page(0, b.Accounts) }

// ListAccounts implements bank.Bank.
func (b *Bank) ListAccounts(ctx context.Context, afterID string, limit int) ([]bank.Account, error) {
	if err := b.answer(ctx, Call{Method: "ListAccounts", Account: -1, subject: afterID}); err != nil {
		return nil, err
	}
	var script pageScript
	b.planPages(func(s *pageScript) { script, s.hangsLeft = *s, max(s.hangsLeft-1, 0) })
	if script.hangsLeft > 0 {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	if err := sleep(ctx, script.delay); err != nil {
		return nil, err
	}

	first := Number(afterID) + 1
	switch script.fault {
	case RepeatsCursor:
		first = max(first-1, 0)
	case StartsOver:
		first %= b.Accounts
	case IgnoresLimit:
		limit *= 2
	}
	page := b.page(first, limit)
	if script.fault == LosesOrder {
		slices.Reverse(page)
	}
	return page, nil
}

func (b *Bank) page(first, limit int) []bank.Account {
	b.mu.Lock()
	defer b.mu.Unlock()
	var page []bank.Account
	for n := first; n < b.Accounts && len(page) < limit; n++ {
		if !b.scriptOf(n).closed && (!b.StillDue || !b.everPaid(n)) {
			page = append(page, b.Account(n))
		}
	}
	return page
}

func (b *Bank) everPaid(n int) bool {
	for _, l := range b.ledgers {
		if l.entries[n].Credits > 0 {
			return true
		}
	}
	return false
}
