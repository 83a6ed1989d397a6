package pool

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"go.temporal.io/sdk/activity"

	"temporallab/lab/bank"
)

// errWorkerStopping is retryable, so that another worker takes over.
var errWorkerStopping = errors.New("the worker is stopping")

// Pool accrues interest on many accounts at once, inside one activity.
type Pool struct {
	Bank        bank.Bank
	Period      string
	Concurrency int // 0 means DefaultConcurrency
}

// Run does the accounts that the checkpoint does not cover, and returns the
// totals, the checkpoint's included. ctx must be an activity's. When Run
// returns, nothing that it started is still running.
func (p Pool) Run(ctx context.Context, accounts []bank.Account, from Checkpoint) (bank.Result, error) {
	progress := &progress{checkpoint: from.clone()}
	stopHeartbeats := startHeartbeats(ctx, progress)
	defer stopHeartbeats()

	// The first goroutine that cannot go on stops the others.
	workCtx, stopWork := context.WithCancelCause(ctx)
	defer stopWork(nil)

	if p.Concurrency < 1 {
		p.Concurrency = DefaultConcurrency
	}
	slots := make(chan struct{}, p.Concurrency)
	var running sync.WaitGroup
	var interrupted error
	for _, id := range sortedIDs(accounts) {
		if from.covers(id) {
			continue
		}
		// Taking the slot here, and not in the goroutine, bounds the goroutines too.
		if interrupted = takeSlot(workCtx, slots); interrupted != nil {
			break
		}
		progress.start(id)
		running.Go(func() {
			defer func() { <-slots }()
			if err := p.process(workCtx, id, progress); err != nil {
				stopWork(err)
			}
		})
	}
	running.Wait()

	// The work may also have been stopped after the last account had started.
	if err := cmp.Or(context.Cause(workCtx), interrupted); err != nil {
		return bank.Result{}, err
	}
	return progress.snapshot().Result, nil
}

// takeSlot waits for room to start an account, or for a reason to start no more.
func takeSlot(ctx context.Context, slots chan<- struct{}) error {
	select {
	case slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-activity.GetWorkerStopChannel(ctx):
		return errWorkerStopping
	}
}

// sortedIDs puts the accounts in the order that a Checkpoint relies on, each once.
func sortedIDs(accounts []bank.Account) []string {
	ids := make([]string, len(accounts))
	for i, account := range accounts {
		ids[i] = account.ID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
