package bank

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	witnessCount = 8

	// An account is stuck after this many rounds, which take about 20 seconds. Fewer
	// will do once its own calls have hung for hungFor, or two rounds have taken slowFor.
	stuckRounds = 8
	hungFor     = 45 * time.Second
	slowFor     = 90 * time.Second

	// brokenAfter is how long unexpected errors must strike everything before the bank is called broken.
	brokenAfter = 30 * time.Second
)

// Witnesses picks a few of a batch's accounts for a Teller: the first two, which
// are paid early, and others from all over the list. The same list always gives
// the same IDs, so a workflow may call it.
func Witnesses(accounts []Account) []string {
	type candidate struct {
		id   string
		rank uint32 // a checksum is as good as a shuffle, and is deterministic
	}
	candidates := make([]candidate, len(accounts))
	for i, account := range accounts {
		if candidates[i].id = account.ID; i >= 2 {
			candidates[i].rank = crc32.ChecksumIEEE([]byte(account.ID))
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
	var ids []string
	for _, c := range candidates[:min(len(candidates), witnessCount)] {
		ids = append(ids, c.id)
	}
	return ids
}

// RandomIDs picks up to so many of the accounts, and different ones each time. So a workflow must not call it.
func RandomIDs(accounts []Account, most int) (ids []string) {
	for _, i := range rand.Perm(len(accounts))[:min(len(accounts), most)] {
		ids = append(ids, accounts[i].ID)
	}
	return ids
}

// witness makes a call for another account, and returns its error.
type witness func() error

// compare takes turns between a call that has just failed and a witness's. It
// returns the call's own answer if it gets one, ErrStuck if only the witness
// ever does, and otherwise what is wrong with the bank.
func compare(ctx context.Context, failure error, call func() error, witnesses []witness) error {
	working, failure := findWorking(ctx, failure, call, witnesses)
	if working == nil {
		return failure
	}
	var hung time.Duration
	for began, round := time.Now(), 1; ; round++ {
		// Straight after the witness, a bank that is only busy has room for the call.
		called := time.Now()
		if failure = call(); !troubled(failure) {
			return failure
		}
		hung += time.Since(called)
		if err := backOff(ctx, round); err != nil {
			return err
		}
		if unlessRejected(working()) != nil {
			return cmp.Or(ctx.Err(), error(callError{ErrUnavailable, failure.Error()}))
		}
		if round == stuckRounds || (errors.Is(failure, errNoAnswer) && hung > hungFor) || (round >= 2 && time.Since(began) > slowFor) {
			return callError{ErrStuck, fmt.Sprint(ErrStuck, ": ", failure)}
		}
	}
}

// findWorking returns a witness that works, or else how the call ends. It gives up
// soon on a bank that is unavailable, because its caller will try again. Unexpected
// errors fail the batch, so those get time to pass.
func findWorking(ctx context.Context, failure error, call func() error, witnesses []witness) (witness, error) {
	for began, try := time.Now(), 0; ; try++ {
		working, unavailable := askAround(ctx, witnesses)
		switch {
		case working != nil:
			return working, failure
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case unavailable || errors.Is(failure, ErrUnavailable):
			return nil, callError{ErrUnavailable, failure.Error()}
		case time.Since(began) > brokenAfter:
			return nil, callError{ErrBroken, fmt.Sprint(ErrBroken, " for every account that was tried: ", failure)}
		}
		if err := backOff(ctx, try+2); err != nil {
			return nil, err
		}
		if failure = call(); !troubled(failure) {
			return nil, failure
		}
	}
}

// askAround returns a witness that works, or else says whether any was unavailable.
//
// A rejection is weak proof: a bank may check an account's status before it does the
// work that is failing. So it counts only if most of the witnesses get one.
func askAround(ctx context.Context, witnesses []witness) (working witness, anyUnavailable bool) {
	const enoughForAnOutage = 3 // with fewer, a few stuck witnesses would often hide a bank that works
	var rejected, unavailable, failed int
	for _, i := range rand.Perm(len(witnesses)) {
		switch err := witnesses[i](); {
		case err == nil:
			return witnesses[i], false
		case errors.Is(err, ErrRejected):
			working = witnesses[i]
			rejected++
		case errors.Is(err, ErrUnavailable):
			unavailable++
		default:
			failed++
		}
		if unavailable == rejected+enoughForAnOutage || ctx.Err() != nil {
			break
		}
	}
	if rejected <= unavailable+failed {
		working = nil
	}
	return working, unavailable > 0
}

// troubled reports whether a call got no answer. A rejection is an answer.
func troubled(err error) bool { return errors.Is(err, ErrUnavailable) || errors.Is(err, ErrUnexpected) }

func without(ids []string, id string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
}

// readingWitnesses ask for interest, which changes nothing. So they may come from outside
// the batch, as they must for a very small one, such as a rerun of the accounts that failed.
func (t Teller) readingWitnesses(ctx context.Context, id string) (witnesses []witness) {
	ids := t.Witnesses
	if t.Borrow || len(ids) < witnessCount {
		ids = slices.Concat(ids, t.strangers(ctx, witnessCount))
	}
	for _, other := range without(ids, id) {
		witnesses = append(witnesses, t.reading(ctx, other))
	}
	return witnesses
}

// bookkeepingWitnesses include the account itself, which may be the only one.
func (t Teller) bookkeepingWitnesses(ctx context.Context, id string) []witness {
	return append(t.readingWitnesses(ctx, id), t.reading(ctx, id))
}

func (t Teller) reading(ctx context.Context, id string) witness {
	return func() error {
		_, err := t.Bank.InterestDue(ctx, t.Period, id)
		return err
	}
}

// strangers picks accounts from the bank's own list, and different ones each time.
func (t Teller) strangers(ctx context.Context, most int) []string {
	page, _ := t.Bank.ListAccounts(ctx, "", 2000) // without it there are only fewer witnesses
	return RandomIDs(page, most)
}

func unlessRejected(err error) error {
	if errors.Is(err, ErrRejected) {
		return nil
	}
	return err
}

// payingWitnesses repeat a credit that was paid, by this batch or by an earlier one. If there is none,
// they pay a spare. They never pay any other account: that one may have been reported as failed already.
func (t Teller) payingWitnesses(ctx context.Context, id string) []witness {
	witnesses := t.repeatingCredits(ctx, without(t.Witnesses, id))
	if len(witnesses) == 0 {
		witnesses = t.repeatingCredits(ctx, without(t.strangers(ctx, witnessCount/2), id))
	}
	if len(witnesses) > 0 || t.Spares == nil {
		return witnesses
	}
	for _, spare := range without(t.Spares(), id) {
		witnesses = append(witnesses, func() error {
			_, err := Accrue(ctx, t.Bank, t.Period, spare)
			if errors.Is(err, ErrRejected) {
				return errors.New("the spare never reached its credit")
			}
			return err
		})
	}
	return witnesses
}

func (t Teller) repeatingCredits(ctx context.Context, ids []string) (witnesses []witness) {
	for _, id := range ids {
		if amount, paid, err := t.Bank.Paid(ctx, CreditKey(t.Period, id)); err == nil && paid {
			witnesses = append(witnesses, func() error { return t.Bank.Credit(ctx, newCredit(t.Period, id, amount)) })
		}
	}
	return witnesses
}
