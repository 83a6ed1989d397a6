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

// witness makes a call for another account, and returns nil if the bank works.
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
		if working() != nil {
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
		unavailable := 0
		for _, i := range rand.Perm(len(witnesses)) {
			err := witnesses[i]()
			if err == nil {
				return witnesses[i], failure
			}
			if errors.Is(err, ErrUnavailable) {
				unavailable++
			}
			if unavailable == 2 || ctx.Err() != nil {
				break
			}
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case unavailable > 0 || errors.Is(failure, ErrUnavailable):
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
		page, _ := t.Bank.ListAccounts(ctx, "", 2000) // without it there are only fewer witnesses
		ids = slices.Concat(ids, Witnesses(page))
	}
	for _, other := range without(ids, id) {
		witnesses = append(witnesses, t.reading(ctx, other))
	}
	return witnesses
}

func (t Teller) reading(ctx context.Context, id string) witness {
	return func() error {
		_, err := t.Bank.InterestDue(ctx, t.Period, id)
		return unlessRejected(err)
	}
}

// unlessRejected drops a witness's rejection, since only a bank that works can send one.
func unlessRejected(err error) error {
	if errors.Is(err, ErrRejected) {
		return nil
	}
	return err
}

// payingWitnesses repeat a credit that was paid. If there is none, they pay a spare. They
// never pay any other account: that one may have been reported as failed already.
func (t Teller) payingWitnesses(ctx context.Context, id string) (witnesses []witness) {
	for _, other := range without(t.Witnesses, id) {
		if amount, paid, err := t.Bank.Paid(ctx, CreditKey(t.Period, other)); err == nil && paid {
			witnesses = append(witnesses, func() error {
				return unlessRejected(t.Bank.Credit(ctx, newCredit(t.Period, other, amount)))
			})
		}
	}
	if len(witnesses) > 0 || t.Spares == nil {
		return witnesses
	}
	for _, spare := range without(t.Spares(), id) {
		witnesses = append(witnesses, func() error {
			_, err := Accrue(ctx, t.Bank, t.Period, spare)
			return err
		})
	}
	return witnesses
}
