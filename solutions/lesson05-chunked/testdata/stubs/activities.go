package chunked

import (
	"context"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// Activities holds what the activity needs from the worker.
type Activities struct {
	Bank bank.Bank
}

// ChunkInput says where a chunk begins.
type ChunkInput struct {
	Period      string
	Cursor      string // the chunk takes accounts after this ID; empty for the first
	Size        int    // how many to ask the bank for
	Concurrency int
}

// ChunkResult says what a chunk did, and where the next one begins.
type ChunkResult struct {
	Result bank.Result // of this chunk alone
	Cursor string      // the last ID that it took, or the input's if it took none
	Done   bool        // no account is left, so there is no next chunk
}

// ProcessChunk reads a page of accounts, and pays their interest with lesson 4's pool.
func (a *Activities) ProcessChunk(ctx context.Context, input ChunkInput) (ChunkResult, error) {
	// The finished pool of lesson 4 credits accounts, records failures and sends heartbeats:
	//
	//	import pool "temporallab/solutions/lesson04-goroutine-batch"
	//
	// TODO (step 1): read one page with a.Bank.ListAccounts, and give it to the Run
	// method of a pool.Pool, with an empty pool.Checkpoint. Return its result and the
	// page's last ID. A bank may send a short page, so only an empty one means Done.
	//
	// TODO (step 7): a retry must not start its chunk from the beginning.
	//
	// TODO (step 8): a retry must work on the same accounts as the first attempt: see page.go.
	return ChunkResult{}, todo.NotWritten("ProcessChunk")
}
