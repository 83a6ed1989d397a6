package chunked

import (
	"context"
	"errors"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

// Activities holds what the activities need from the worker.
type Activities struct {
	Bank bank.Bank
}

// ChunkInput names a chunk's accounts, so that every attempt gets the same ones.
type ChunkInput struct {
	Period      string
	AccountIDs  []string
	Concurrency int      // this chunk's share
	Rate        float64  `json:",omitempty"` // this chunk's share
	Witnesses   []string `json:",omitempty"` // from other chunks, to tell a stuck chunk from an outage
	bank.Limits
}

// ProcessChunk accrues interest on the accounts that earlier attempts have left.
func (a *Activities) ProcessChunk(ctx context.Context, input ChunkInput) (bank.Result, error) {
	checkpoint, err := pool.LoadCheckpoint(ctx)
	if err != nil {
		return bank.Result{}, err
	}
	result, err := pool.Pool{
		Bank:        a.Bank,
		Period:      input.Period,
		Concurrency: input.Concurrency,
		Rate:        input.Rate,
		Limits:      input.Limits,
		Witnesses:   input.Witnesses,
	}.Run(ctx, asAccounts(input.AccountIDs), checkpoint)
	return result, finalIfBroken(err)
}

func asAccounts(ids []string) []bank.Account {
	accounts := make([]bank.Account, len(ids))
	for i, id := range ids {
		accounts[i].ID = id
	}
	return accounts
}

// finalIfBroken keeps Temporal from retrying trouble that will not pass.
func finalIfBroken(err error) error {
	if errors.Is(err, bank.ErrBroken) {
		return temporal.NewNonRetryableApplicationError(err.Error(), "BankBroken", nil)
	}
	return err
}
