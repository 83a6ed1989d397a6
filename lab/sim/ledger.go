package sim

import (
	"time"

	"temporallab/lab/bank"
)

// Entry is what the bank saw of one account in one period.
type Entry struct {
	Paid      bank.Cents
	Starts    int32 // times that work on it began
	Credits   int32 // times that it was paid; more than 1 is money lost
	Repeats   int32 // credits that an idempotency key made harmless
	Recorded  bool  // RecordFailure was called
	HasReason bool  // and was given a reason
	SaysPaid  bool  // which has the word "paid" in it
	Bad       bool  // the bank gave cause to fail it: a rejection, a panic, an approval
	Hidden    bool  // it was paid, and the bank can no longer say so

	// These are for a batch that uses bank.Operations.
	profiled, productsUpdated, statementSent bool
}

func (e *Entry) noteOperation(method string) {
	e.profiled = e.profiled || method == "LoadProfile"
	e.productsUpdated = e.productsUpdated || method == "UpdateLinkedProducts"
	e.statementSent = e.statementSent || method == "SendStatement"
}

type ledger struct {
	entries []Entry
	settled int
}

// pace is how steadily accounts have been settled.
type pace struct {
	last         time.Time
	longestPause time.Duration
}

// settle returns the entry of an account that is about to be credited or recorded as failed.
func (b *Bank) settle(period string, n int) *Entry {
	entry := b.entry(period, n)
	if entry.Credits == 0 && !entry.Recorded {
		b.ledger(period).settled++
		now := time.Now()
		if !b.pace.last.IsZero() {
			b.pace.longestPause = max(b.pace.longestPause, now.Sub(b.pace.last))
		}
		b.pace.last = now
	}
	return entry
}

// LongestPause is the longest time from one settled account to the next.
func (b *Bank) LongestPause() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pace.longestPause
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

// Settled is how many accounts have been credited or recorded as failed, summed
// over all periods. Unlike Audit it is cheap enough to poll.
func (b *Bank) Settled() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.settled()
}

func (b *Bank) settled() int {
	settled := 0
	for _, l := range b.ledgers {
		settled += l.settled
	}
	return settled
}

// Audit is the truth about a period. Its lists hold account numbers, in order.
type Audit struct {
	Credited int
	Failed   int        // recorded as failures, and not credited
	Unknown  int        // recorded, and paid in a way that the bank can no longer confirm
	Interest bank.Cents // paid to the Credited accounts

	Lost          []int // neither credited nor recorded
	CreditedTwice []int
	WrongAmount   []int
	WronglyFailed []int // recorded and not credited, with nothing wrong with the account
	PaidAndFailed []int // paid, and recorded as failed with no word of that
	HalfDone      []int // paid, with no statement or no update of its products, and not recorded either
	Repeated      []int // sent for crediting again, harmlessly
}

// Audit reads the ledger of a period.
func (b *Bank) Audit(period string) Audit {
	b.mu.Lock()
	defer b.mu.Unlock()
	var a Audit
	for n, e := range b.ledger(period).entries {
		switch {
		case e.Hidden && e.Recorded:
			a.Unknown++
		case e.Credits > 0:
			a.Credited++
			a.Interest += e.Paid
		case e.Recorded:
			a.Failed++
		case !b.scriptOf(n).everClosed:
			a.Lost = append(a.Lost, n)
		}
		switch {
		case e.Credits > 1:
			a.CreditedTwice = append(a.CreditedTwice, n)
		case e.Credits == 1 && e.Paid != b.Interest(n):
			a.WrongAmount = append(a.WrongAmount, n)
		case e.Credits == 0 && e.Recorded && !e.Bad:
			a.WronglyFailed = append(a.WronglyFailed, n)
		case e.Credits == 1 && e.Recorded && !e.Hidden && !e.SaysPaid:
			a.PaidAndFailed = append(a.PaidAndFailed, n)
		case e.Credits == 1 && e.profiled && !e.Recorded && (!e.statementSent || (LinkedProducts(n) > 0 && !e.productsUpdated)):
			a.HalfDone = append(a.HalfDone, n)
		}
		if e.Credits > 0 && e.Repeats > 0 {
			a.Repeated = append(a.Repeated, n)
		}
	}
	return a
}
