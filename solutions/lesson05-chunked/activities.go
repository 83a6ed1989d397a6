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
	Cursor string      // the highest ID that it took, or the input's if it took none
	Done   bool        // no account is left, so there is no next chunk
}

// ProcessChunk reads a page of accounts, and accrues their interest with lesson 4's pool.
func (a *Activities) ProcessChunk(ctx context.Context, input ChunkInput) (ChunkResult, error) {
	checkpoint, err := pool.LoadCheckpoint(ctx)
	if err != nil {
		return ChunkResult{}, err
	}
	// Nothing heartbeats until the pool runs, so this read must end within the heartbeat timeout.
	page, err := a.Bank.ListAccounts(ctx, input.Cursor, input.Size)
	if err != nil {
		return ChunkResult{}, fmt.Errorf("list the accounts: %w", err)
	}
	// A short page proves nothing: a bank may send fewer than it was asked for.
	chunk := ChunkResult{Cursor: input.Cursor, Done: len(page) == 0}
	if len(page) > 0 {
		chunk.Cursor = page[len(page)-1].ID
	}

	// A retry's page may end before the last attempt's did, if accounts have been
	// opened since. What that attempt started belongs to this chunk all the same.
	chunk.Cursor = max(chunk.Cursor, checkpoint.StartedThrough)
	for _, id := range checkpoint.Unfinished {
		page = append(page, bank.Account{ID: id}) // the pool takes each ID once
	}

	accounts := pool.Pool{Bank: a.Bank, Period: input.Period, Concurrency: input.Concurrency}
	if chunk.Result, err = accounts.Run(ctx, page, checkpoint); err != nil {
		return ChunkResult{}, err
	}
	return chunk, nil
}
