package chunked

import (
	"context"

	"temporallab/lab/bank"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

// Activities holds what the activity needs from the worker.
type Activities struct {
	Bank bank.Bank
}

// ChunkInput says which accounts a chunk pays, and how.
type ChunkInput struct {
	Period      string
	AccountIDs  []string
	Witnesses   []string // from an earlier chunk
	Concurrency int
	Rate        float64 // this chunk's share of the batch's rate
	bank.Limits
}

// ProcessChunk pays the accounts' interest with lesson 4's pool. A retry goes on from the last heartbeat.
func (a *Activities) ProcessChunk(ctx context.Context, input ChunkInput) (bank.Result, error) {
	checkpoint, err := pool.LoadCheckpoint(ctx)
	if err != nil {
		return bank.Result{}, err
	}
	accounts := pool.Pool{
		Bank:        a.Bank,
		Period:      input.Period,
		Concurrency: input.Concurrency,
		Rate:        input.Rate,
		Limits:      input.Limits,
		Witnesses:   input.Witnesses,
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
