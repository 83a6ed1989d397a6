package pool

import (
	"context"
	"errors"
	"fmt"

	"temporallab/lab/bank"
)

type outcome struct {
	index  int
	result bank.Result
	err    error
}

func (p Pool) process(ctx context.Context, index int, id string, finished func() int) outcome {
	o := outcome{index: index}
	o.err = bank.Retry(ctx, finished, func() (err error) {
		defer func() {
			if value := recover(); value != nil {
				err = fmt.Errorf("%w: panic: %v", bank.ErrRejected, value)
			}
		}()
		interest, err := bank.Accrue(ctx, p.Bank, p.Period, id)
		if err == nil {
			o.result.AddCredit(interest)
		}
		return err
	})
	if errors.Is(o.err, bank.ErrRejected) {
		failure := bank.Failure{AccountID: id, Reason: o.err.Error()}
		o.result.AddFailure(failure)
		o.err = bank.Retry(ctx, finished, func() error { return p.Bank.RecordFailure(ctx, p.Period, failure) })
	}
	return o
}
