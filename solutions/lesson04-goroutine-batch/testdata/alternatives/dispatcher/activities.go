package pool

import (
	"context"

	"temporallab/lab/bank"
)

// Activities holds what the activity needs from the worker.
type Activities struct {
	Bank bank.Bank
}

// ProcessInterestAccrualBatch does the whole batch, or the part that earlier attempts did not
// finish.
func (a *Activities) ProcessInterestAccrualBatch(ctx context.Context, input BatchInput) (bank.Result, error) {
	checkpoint, err := LoadCheckpoint(ctx)
	if err != nil {
		return bank.Result{}, err
	}
	pool := Pool{Bank: a.Bank, Period: input.Period, Concurrency: input.Concurrency, Rate: input.Rate, Limits: input.Limits}
	return pool.Run(ctx, input.Accounts, checkpoint)
}
