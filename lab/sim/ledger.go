package sim

import "temporallab/lab/bank"

// Entry is what the bank saw of one account in one period.
type Entry struct {
	Paid      bank.Cents
	Starts    int32 // times that work on it began
	Credits   int32 // times that it was paid; more than 1 is money lost
	Repeats   int32 // credits that an idempotency key made harmless
	Filed     bool  // RecordFailure was called
	HasReason bool  // and was given a reason
	Bad       bool  // the bank gave cause to fail it: a rejection, a panic, an approval
}

func (e Entry) settled() bool { return e.Credits > 0 || e.Filed }

type ledger struct {
	entries []Entry
	settled int
}

func (l *ledger) pay(n int, amount bank.Cents) {
	l.settle(n)
	l.entries[n].Credits++
	l.entries[n].Paid += amount
}

func (l *ledger) file(n int, reason string) {
	l.settle(n)
	l.entries[n].Filed, l.entries[n].HasReason = true, reason != ""
}

func (l *ledger) settle(n int) {
	if !l.entries[n].settled() {
		l.settled++
	}
}

func (b *Bank) ledger(period string) *ledger {
	if b.ledgers[period] == nil {
		b.ledgers[period] = &ledger{entries: make([]Entry, b.Accounts)}
	}
	return b.ledgers[period]
}

func (b *Bank) entry(period string, n int) *Entry { return &b.ledger(period).entries[n] }

// Entry returns the ledger's entry for account n.
func (b *Bank) Entry(period string, n int) Entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	return *b.entry(period, n)
}

// Settled is how many accounts have been credited or filed as failures, summed
// over all periods. Unlike Audit it is cheap enough to poll.
func (b *Bank) Settled() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	settled := 0
	for _, l := range b.ledgers {
		settled += l.settled
	}
	return settled
}

// Audit is the truth about a period. Its lists hold account numbers, in order.
type Audit struct {
	Credited int
	Failed   int // filed as failures, and not credited
	Interest bank.Cents

	Lost          []int // neither credited nor filed
	CreditedTwice []int
	WrongAmount   []int
	WronglyFailed []int // filed and not credited, with nothing wrong with the account
	Repeated      []int // sent for crediting again, harmlessly
}

// Audit reads the ledger of a period.
func (b *Bank) Audit(period string) Audit {
	b.mu.Lock()
	defer b.mu.Unlock()
	var a Audit
	for n, e := range b.ledger(period).entries {
		a.Interest += e.Paid
		switch {
		case e.Credits > 0:
			a.Credited++
		case e.Filed:
			a.Failed++
		case !b.scriptOf(n).everClosed:
			a.Lost = append(a.Lost, n)
		}
		switch {
		case e.Credits > 1:
			a.CreditedTwice = append(a.CreditedTwice, n)
		case e.Credits == 1 && e.Paid != b.Interest(n):
			a.WrongAmount = append(a.WrongAmount, n)
		case e.Credits == 0 && e.Filed && !e.Bad:
			a.WronglyFailed = append(a.WronglyFailed, n)
		}
		if e.Credits > 0 && e.Repeats > 0 {
			a.Repeated = append(a.Repeated, n)
		}
	}
	return a
}
