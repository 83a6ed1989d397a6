package banktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"temporallab/lab/bank"
)

// fake is a small bank that is right in everything but its one bug. Use it in a synctest bubble.
type fake struct {
	bug string

	mu             sync.Mutex
	ids            []string
	received, keys map[string]bank.Cents
	frozen, closed map[string]bool
	failures       map[[2]string]int
	down           bool
	stall          chan struct{}
}

func newFake(bug string) Fixture {
	f := &fake{
		bug: bug, received: map[string]bank.Cents{}, keys: map[string]bank.Cents{},
		frozen: map[string]bool{}, closed: map[string]bool{}, failures: map[[2]string]int{},
	}
	for n := range accountCount {
		f.ids = append(f.ids, strconv.Itoa(n+1))
	}
	return Fixture{
		Bank:     f,
		Accounts: f.ids,
		Received: func(id string) bank.Cents { return f.received[id] },
		Failures: func(period, id string) int { return f.failures[[2]string{period, id}] },
		Freeze:   func(id string) { f.frozen[id] = true },
		Close:    func(id string) { f.frozen[id], f.closed[id] = true, true },
		Outage: func() func() {
			f.down = true
			return func() { f.down = false }
		},
		Stall: func() func() {
			f.stall = make(chan struct{})
			return func() { close(f.stall) }
		},
	}
}

// reach is the way to the bank, which every call takes.
func (f *fake) reach(ctx context.Context, method string) error {
	if f.bug == method+" ignores its context" {
		ctx = context.Background()
	}
	if f.stall != nil {
		select {
		case <-f.stall:
		case <-ctx.Done():
		}
	}
	switch {
	case ctx.Err() != nil && f.bug == "a timeout is a rejection":
		return bank.ErrRejected
	case f.down && f.bug == "an outage is a rejection":
		return bank.ErrRejected
	case f.down && f.bug == method+" does not classify an outage":
		return errors.New("status 503")
	case f.down:
		return bank.ErrUnavailable
	}
	return ctx.Err()
}

func (f *fake) ListAccounts(ctx context.Context, afterID string, limit int) (page []bank.Account, err error) {
	if err := f.reach(ctx, "ListAccounts"); err != nil {
		if f.bug == "an outage is an empty page" {
			return nil, nil
		}
		return nil, err
	}
	ids := slices.Clone(f.ids)
	if f.bug == "ordered by balance" {
		slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(f.received[a], f.received[b]) })
	}
	start := slices.Index(ids, afterID) + 1
	isClosed := func(id string) bool { return f.closed[id] && f.bug != "lists closed accounts" }
	rest := slices.DeleteFunc(slices.Clone(ids[start:]), isClosed)
	switch f.bug {
	case "repeats the cursor":
		rest = ids[max(start-1, 0):]
	case "skips after the cursor":
		rest = ids[min(start+min(start, 1), len(ids)):]
	case "compares the cursor as text":
		rest = slices.DeleteFunc(ids, func(id string) bool { return id <= afterID })
	case "pages by offset":
		open := slices.DeleteFunc(ids, isClosed)
		rest = open[min(start, len(open)):]
	case "loses a closed cursor":
		if f.closed[afterID] {
			rest = nil
		}
	case "ignores the limit":
		limit++
	case "shuffles short pages":
		if limit == 7 && len(rest) > 2 {
			rest[0], rest[1] = rest[1], rest[0]
		}
	case "sends short pages":
		limit = min(limit, 3)
	}
	for _, id := range rest[:min(limit, len(rest))] {
		page = append(page, bank.Account{ID: id})
	}
	return page, nil
}

func (f *fake) InterestDue(ctx context.Context, _, id string) (bank.Cents, error) {
	balance := bank.Cents(100_000)
	if f.bug == "uses today's balance" {
		balance += f.received[id]
	}
	if _, err := strconv.Atoi(id); err != nil && f.bug == "cannot parse an unknown ID" {
		return 0, err
	}
	return bank.MonthlyInterest(balance, 1), f.reach(ctx, "InterestDue")
}

func (f *fake) Credit(ctx context.Context, credit bank.Credit) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	key, id := credit.IdempotencyKey, credit.AccountID
	switch f.bug {
	case "the account is the key":
		key = id
	case "the amount is part of the key":
		key = fmt.Sprint(key, credit.Amount)
	}
	_, seen := f.keys[key]
	seen = seen && (key != "" || f.bug == "stores the empty key") && f.bug != "ignores keys"
	if seen && f.bug == "answers repeats from a cache" {
		return nil
	}
	if !seen && f.bug == "stores the key first" {
		f.keys[key] = credit.Amount
	}
	if err := f.reach(ctx, "Credit"); err != nil {
		if f.bug == "pays before it stores the key" {
			f.received[id] += credit.Amount
		}
		return err
	}
	switch {
	case seen && f.bug == "refuses a repeat":
		return errors.New("duplicate key")
	case seen && f.bug == "a repeat overwrites the amount":
		f.keys[key] = credit.Amount
		return nil
	case seen:
		return nil
	case f.frozen[id] && f.bug == "a freeze is an outage":
		return bank.ErrUnavailable
	case f.frozen[id] && f.bug != "pays a frozen account", !slices.Contains(f.ids, id):
		return bank.ErrRejected
	}

	switch f.bug {
	case "looks for the key and then pays", "the loser of a race gets a raw error", "the loser of a race must come back":
		f.mu.Unlock()
		time.Sleep(time.Millisecond) // in a bubble, every other caller now gets this far
		f.mu.Lock()
		_, lost := f.keys[key]
		if lost && key != "" && f.bug == "the loser of a race gets a raw error" {
			return errors.New("duplicate key")
		}
		if lost && key != "" && f.bug == "the loser of a race must come back" {
			return bank.ErrUnavailable
		}
	}
	f.keys[key] = credit.Amount
	f.received[id] += credit.Amount
	return nil
}

func (f *fake) Paid(ctx context.Context, key string) (bank.Cents, bool, error) {
	if err := f.reach(ctx, "Paid"); err != nil {
		if f.bug == "an outage means not paid" {
			return 0, false, nil
		}
		return 0, false, err
	}
	id := key[len(bank.CreditKey(Period, "")):]
	if (f.frozen[id] && f.bug == "a freeze hides the payment") || (f.closed[id] && f.bug == "closing deletes the payment") {
		return 0, false, nil
	}
	amount, paid := f.keys[key]
	if !paid && f.bug == "an unknown key is an error" {
		return 0, false, errors.New("no rows")
	}
	return amount, paid, nil
}

func (f *fake) RecordFailure(ctx context.Context, period string, failure bank.Failure) error {
	if err := f.reach(ctx, "RecordFailure"); err != nil {
		return err
	}
	if f.frozen[failure.AccountID] && f.bug == "will not record a frozen account" {
		return bank.ErrRejected
	}
	if f.bug == "records an account only once" {
		period = Period
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if record := [2]string{period, failure.AccountID}; f.failures[record] == 0 || f.bug == "records every call" {
		f.failures[record]++
	}
	return nil
}
