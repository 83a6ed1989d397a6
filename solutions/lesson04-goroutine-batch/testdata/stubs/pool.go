package pool

import (
	"context"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// Pool pays interest on many accounts at once, inside one activity.
type Pool struct {
	Bank        bank.Bank
	Period      string
	Concurrency int // 0 means DefaultConcurrency
}

// Run processes the accounts that the checkpoint does not cover, and returns the totals, which
// include the checkpoint's totals. ctx must be an activity's context. When Run returns, nothing
// that it started is still running.
func (p Pool) Run(ctx context.Context, accounts []bank.Account, from Checkpoint) (bank.Result, error) {
	progress := &progress{checkpoint: from}

	// This is activity code, so plain Go is allowed: goroutines, channels, clocks.
	//
	// TODO (step 2): call p.process for each account. Return its error if it has
	// one, and otherwise the totals.
	//
	// TODO (step 3): keep p.Concurrency accounts in flight, with no more goroutines
	// than that. Wait for them all, and return the first error that any of them had.
	//
	// TODO (step 4): call startHeartbeats with the activity's own ctx, not one that
	// you cancel, and stop the heartbeats before you return.
	//
	// TODO (step 7): skip the accounts that the checkpoint covers. If you add a slice or a map to
	// Checkpoint, the argument `from` shares it with progress, unless you clone it above.
	//
	// TODO (step 10): stop cleanly when the batch is cancelled.
	//
	// TODO (step 12): stop cleanly when the worker is told to stop, and lose no progress.
	//
	// TODO (step 13): make few calls while the bank is down, and many while it is only busy.
	return progress.snapshot().Result, todo.NotWritten("Pool.Run")
}
