package pool

import (
	"context"
	"errors"
	"fmt"

	"temporallab/lab/bank"
)

// process credits one account or sets it aside, and returns a Result of that one
// account. An error means that it did neither.
//
// Calls run on ctx, but the pauses between tries end with the sweep. So a sweep
// that halts begins no more tries, and leaves the running calls alone.
func (s *sweep) process(ctx context.Context, id string) (bank.Result, error) {
	var (
		result  bank.Result
		tries   int
		verdict error // kept between tries, because it is slow to prove an account stuck
	)
	err := bank.Retry(s.open, s.progress.finished, func() (err error) {
		if verdict == nil {
			tries++
			interest, err := s.teller.Accrue(ctx, id, tries)
			if err == nil {
				result.AddCredit(interest)
				return nil
			}
			if !errors.Is(err, bank.ErrRejected) && !errors.Is(err, bank.ErrStuck) {
				return err
			}
			verdict = err
		}
		result, err = s.teller.SetAside(ctx, id, verdict)
		return err
	})
	if err != nil {
		return bank.Result{}, fmt.Errorf("account %s: %w", id, err)
	}
	return result, nil
}
