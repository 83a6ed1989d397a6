package pool

import (
	"context"
	"errors"

	"temporallab/lab/bank"
)

// newTeller returns a Teller that compares a failing account with others of the same batch.
func (p Pool) newTeller(open context.Context, accounts []bank.Account, progress *progress) bank.Teller {
	// The Guard is inside, so that the wait for a turn does not use up the timeout of a call.
	return bank.Teller{
		Bank:      pace(bank.Guard(p.Bank, p.Limits.ForCall()), p.Rate, open.Done()),
		Period:    p.Period,
		Witnesses: bank.Witnesses(accounts),
		// A spare is paid early, so it must be an account that the batch will still count.
		Spares: func() []string {
			var left []bank.Account
			for _, position := range progress.snapshot().left(len(accounts)) {
				left = append(left, accounts[position])
			}
			return bank.Witnesses(left)
		},
	}
}

// process credits one account or records it as failed, and returns a Result of that one account.
// An error means that it did neither. It makes no new try after open ends, but only the end of
// calls interrupts a try.
func process(open, calls context.Context, teller bank.Teller, id string, progress *progress) (outcome bank.Result, err error) {
	attempt := 0
	err = bank.Retry(open, progress.finished, func() error {
		attempt++
		interest, err := teller.Accrue(calls, id, attempt)
		switch {
		case err == nil:
			outcome.AddCredit(interest)
		case errors.Is(err, bank.ErrRejected), errors.Is(err, bank.ErrStuck):
			outcome, err = teller.SetAside(calls, id, err)
		}
		return err
	})
	return outcome, err
}
