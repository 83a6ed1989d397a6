package bank

import (
	"context"
	"errors"
	"fmt"
)

// Teller pays accounts, and finds out whose fault it is when one keeps failing.
//
// One error cannot say that: a stuck account and an outage look the same. So a
// Teller makes the same call for another account, a witness. If the call works
// for the witness, the trouble is this account's. If not, it is the bank's.
type Teller struct {
	Bank      Bank // from Guard
	Period    string
	Witnesses []string // IDs from the same batch, chosen by the function Witnesses

	// Spares, if set, returns accounts that the batch has not finished. If Credit fails and
	// no witness is paid yet, one of these is paid early. It is counted when its turn comes.
	Spares func() []string

	// Borrow adds witnesses from the bank's own list, for a batch in which nothing works.
	Borrow bool
}

// compareEvery keeps witnesses from adding much to the load on a busy bank.
const compareEvery = 5

// Accrue is like the function Accrue. Count attempt from 1: every fifth attempt
// asks a witness if it fails. So does one that meets ErrUnexpected, or a second timeout.
//
//	ErrRejected, ErrStuck   the trouble is this account's: call SetAside
//	ErrUnavailable          it may pass: try again later
//	ErrBroken               it will not pass: fail the batch
func (t Teller) Accrue(ctx context.Context, id string, attempt int) (Cents, error) {
	var interest Cents
	read := func() (err error) {
		interest, err = t.Bank.InterestDue(ctx, t.Period, id)
		return err
	}
	pay := func() error { return t.Bank.Credit(ctx, newCredit(t.Period, id, interest)) }
	needsWitness := func(err error) bool {
		return errors.Is(err, ErrUnexpected) || (errors.Is(err, errNoAnswer) && attempt > 1) ||
			(errors.Is(err, ErrUnavailable) && attempt%compareEvery == 0)
	}

	err := read()
	if needsWitness(err) {
		err = compare(ctx, err, read, t.readingWitnesses(ctx, id))
	}
	if err != nil {
		return 0, err
	}
	if err = pay(); needsWitness(err) {
		err = compare(ctx, err, pay, t.payingWitnesses(ctx, id))
	}
	if err != nil {
		return 0, err
	}
	return interest, nil
}

// SetAside ends the work on an account that was rejected or is stuck, and
// returns a Result of that one account.
//
// An earlier try may have paid it and lost the reply, so SetAside first asks the
// bank. A paid account counts as credited. Any other is recorded as failed, or
// as unknown if the bank is working and cannot say. An error is ErrUnavailable
// or ErrBroken, as from Accrue, and means that the account is not finished.
func (t Teller) SetAside(ctx context.Context, id string, cause error) (result Result, err error) {
	var amount Cents
	var paid bool
	lookUp := func() (err error) {
		amount, paid, err = t.Bank.Paid(ctx, CreditKey(t.Period, id))
		return err
	}
	if err = lookUp(); troubled(err) {
		err = compare(ctx, err, lookUp, t.bookkeepingWitnesses(ctx, id))
	}

	failure := Failure{AccountID: id, Reason: cause.Error(), Stuck: errors.Is(cause, ErrStuck)}
	switch {
	case errors.Is(err, ErrStuck), errors.Is(err, ErrRejected):
		failure.Unknown, failure.Reason = true, "outcome unknown, so pay it only under its idempotency key: "+failure.Reason
	case err != nil:
		return result, fmt.Errorf("ask whether it was paid: %w", err)
	case paid:
		result.AddCredit(amount)
		return result, nil
	}

	recorded, err := t.Record(ctx, failure)
	if err != nil {
		return result, err
	}
	failure.Unrecorded = !recorded
	result.AddFailure(failure)
	return result, nil
}

// Record calls RecordFailure. It reports false, and no error, if the bank rejects the record or a
// stuck account's record is stuck too: that must not stop the others. Its errors are those of SetAside.
func (t Teller) Record(ctx context.Context, failure Failure) (recorded bool, err error) {
	record := func() error { return t.Bank.RecordFailure(ctx, t.Period, failure) }
	if err = record(); errors.Is(err, ErrUnexpected) || (failure.Stuck && troubled(err)) {
		err = compare(ctx, err, record, t.bookkeepingWitnesses(ctx, failure.AccountID))
	}
	switch {
	case errors.Is(err, ErrRejected), failure.Stuck && errors.Is(err, ErrStuck):
		return false, nil
	case errors.Is(err, ErrStuck):
		return false, callError{ErrBroken, "the bank will not record a failure: " + err.Error()}
	case err != nil:
		return false, fmt.Errorf("record the failure: %w", err)
	}
	return true, nil
}
