package chunked

import (
	"context"
	"fmt"

	"temporallab/lab/bank"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

// Activities holds what the activity needs from the worker.
type Activities struct {
	Bank bank.Bank
}

// ChunkInput says where a chunk begins. The accounts themselves never enter the history.
type ChunkInput struct {
	Period      string
	Cursor      string // the chunk takes accounts after this ID; empty for the first
	Size        int    // how many to ask the bank for
	Concurrency int
}

// ChunkResult says what a chunk did, and where the next one begins.
type ChunkResult struct {
	Result bank.Result // of this chunk alone
	Cursor string      // the highest ID that it took
	Done   bool        // no account is left, so there is no next chunk
}

// ProcessChunk never reads the same accounts twice: a retry takes a fresh page
// from where the last attempt got to. It also looks ahead, which saves the empty chunk.
func (a *Activities) ProcessChunk(ctx context.Context, input ChunkInput) (ChunkResult, error) {
	checkpoint, err := pool.LoadCheckpoint(ctx)
	if err != nil {
		return ChunkResult{}, err
	}
	var accounts []bank.Account
	for _, id := range checkpoint.Unfinished {
		accounts = append(accounts, bank.Account{ID: id})
	}
	cursor := max(input.Cursor, checkpoint.StartedThrough)
	if room := input.Size - checkpoint.Result.Total() - len(accounts); room > 0 {
		page, err := a.Bank.ListAccounts(ctx, cursor, room)
		if err != nil {
			return ChunkResult{}, fmt.Errorf("list the accounts: %w", err)
		}
		for _, account := range page {
			accounts, cursor = append(accounts, account), account.ID
		}
	}

	result, err := pool.Pool{Bank: a.Bank, Period: input.Period, Concurrency: input.Concurrency}.Run(ctx, accounts, checkpoint)
	if err != nil {
		return ChunkResult{}, err
	}
	next, err := a.Bank.ListAccounts(ctx, cursor, 1)
	if err != nil {
		return ChunkResult{}, fmt.Errorf("look for more accounts: %w", err)
	}
	return ChunkResult{Result: result, Cursor: cursor, Done: len(next) == 0}, nil
}
