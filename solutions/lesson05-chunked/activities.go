package chunked

import (
	"context"

	"temporallab/lab/bank"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

// Activities holds what the activities need from the worker.
type Activities struct {
	Bank bank.Bank
}

// ChunkInput is one page of accounts. It is in the history, so every attempt
// works on the same accounts, whatever the bank's list says by then.
type ChunkInput struct {
	Period      string
	AccountIDs  []string
	Concurrency int
	Rate        float64  `json:",omitempty"`
	Witnesses   []string // from other chunks, in case every account of this one is stuck
	bank.Limits
}

// ProcessChunk accrues the interest of a page of accounts, with a pool of goroutines.
func (a *Activities) ProcessChunk(ctx context.Context, input ChunkInput) (bank.Result, error) {
	checkpoint, err := pool.LoadCheckpoint(ctx)
	if err != nil {
		return bank.Result{}, err
	}
	accounts := pool.Pool{
		Bank: a.Bank, Period: input.Period, Concurrency: input.Concurrency, Rate: input.Rate,
		Limits: input.Limits, Witnesses: input.Witnesses,
	}
	return accounts.Run(ctx, accountsOf(input.AccountIDs), checkpoint)
}

func accountsOf(ids []string) []bank.Account {
	accounts := make([]bank.Account, len(ids))
	for i, id := range ids {
		accounts[i].ID = id
	}
	return accounts
}
