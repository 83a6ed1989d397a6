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

	// An account is stuck after this many rounds, which take about 20 seconds.
	// When calls are so slow that longEnough has passed, two rounds will do.
	stuckRounds = 8
	longEnough  = 90 * time.Second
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
	began := time.Now()
	working, err := firstThatWorks(ctx, failure, witnesses)
	for round := 1; err == nil; round++ {
		// Straight after the witness, a bank that is only busy has room for the call.
		if failure = call(); !troubled(failure) {
			return failure
		}
		if err := backOff(ctx, round); err != nil {
			return err
		}
		if working() != nil {
			return cmp.Or(ctx.Err(), error(callError{ErrUnavailable, failure.Error()}))
		}
		if round == stuckRounds || (round >= 2 && time.Since(began) > longEnough) {
			return callError{ErrStuck, fmt.Sprint(ErrStuck, ": ", failure)}
		}
	}
	return err
}

// firstThatWorks gives up soon on a bank that is unavailable, because its caller
// will try again. It says ErrBroken only after every witness has had its turn.
func firstThatWorks(ctx context.Context, failure error, witnesses []witness) (witness, error) {
	unavailable := 0
	for try, i := range rand.Perm(len(witnesses)) {
		switch err := witnesses[i](); {
		case err == nil:
			return witnesses[i], nil
		case errors.Is(err, ErrUnexpected):
			_ = backOff(ctx, try) // even this may pass in a few seconds
		case errors.Is(err, ErrUnavailable):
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
	}
	return nil, callError{ErrBroken, fmt.Sprint(ErrBroken, " for every account that was tried: ", failure)}
}

// troubled reports whether a call got no answer. A rejection is an answer.
func troubled(err error) bool { return errors.Is(err, ErrUnavailable) || errors.Is(err, ErrUnexpected) }

func (t Teller) others(id string) []string {
	return slices.DeleteFunc(slices.Clone(t.Witnesses), func(other string) bool { return other == id })
}

// readingWitnesses ask for interest, which changes nothing. So a very small
// batch, such as a rerun of the accounts that failed, may borrow some.
func (t Teller) readingWitnesses(ctx context.Context, id string) (witnesses []witness) {
	ids := t.others(id)
	if len(t.Witnesses) < witnessCount {
		page, _ := t.Bank.ListAccounts(ctx, "", 100) // without it there are only fewer witnesses
		ids = append(ids, Witnesses(slices.DeleteFunc(page, func(a Account) bool { return a.ID == id }))...)
	}
	for _, other := range ids {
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

// payingWitnesses repeat a credit that was paid, which its key makes harmless.
// If none is paid yet, one is paid early. It is counted when its own turn comes.
func (t Teller) payingWitnesses(ctx context.Context, id string) []witness {
	var repeats, early []witness
	for _, other := range t.others(id) {
		early = append(early, func() error {
			_, err := Accrue(ctx, t.Bank, t.Period, other)
			return err
		})
		if amount, paid, err := t.Bank.Paid(ctx, CreditKey(t.Period, other)); err == nil && paid {
			repeats = append(repeats, func() error {
				return unlessRejected(t.Bank.Credit(ctx, newCredit(t.Period, other, amount)))
			})
		}
	}
	if len(repeats) > 0 {
		return repeats
	}
	return early
}
