package pool

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"golang.org/x/time/rate"

	"temporallab/lab/bank"
)

// paced keeps the rate in a wrapper around the bank, so the pool knows nothing of it.
type paced struct {
	bank.Bank
	limiter *rate.Limiter
}

func (p paced) InterestDue(ctx context.Context, period, id string) (bank.Cents, error) {
	if delay := p.limiter.Reserve().Delay(); delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-activity.GetWorkerStopChannel(ctx):
			return 0, errWorkerStopping
		}
	}
	return p.Bank.InterestDue(ctx, period, id)
}

type outcome struct {
	index  int
	result bank.Result
	err    error
}

// process asks Paid itself, and leaves only the hard cases to SetAside.
func process(ctx context.Context, teller bank.Teller, index int, id string, finished func() int) outcome {
	o, attempt := outcome{index: index}, 0
	o.err = bank.Retry(ctx, finished, func() error {
		attempt++
		interest, err := teller.Accrue(ctx, id, attempt)
		if errors.Is(err, bank.ErrRejected) || errors.Is(err, bank.ErrStuck) {
			amount, paid, _ := teller.Bank.Paid(ctx, bank.CreditKey(teller.Period, id))
			if !paid {
				o.result, err = teller.SetAside(ctx, id, err)
				return err
			}
			interest, err = amount, nil
		}
		if err == nil {
			o.result.AddCredit(interest)
		}
		return err
	})
	return o
}
