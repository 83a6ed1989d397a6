package pool

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"go.temporal.io/sdk/activity"
	"golang.org/x/sync/errgroup"

	"temporallab/lab/bank"
)

// Pool leaves the limit, the wait and the first error to errgroup.
type Pool struct {
	Bank        bank.Bank
	Period      string
	Concurrency int
}

func (p Pool) Run(ctx context.Context, accounts []bank.Account, from Checkpoint) (bank.Result, error) {
	progress := &progress{checkpoint: from.clone()}
	defer startHeartbeats(ctx, progress)() // on ctx, which outlives the group's

	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(p.Concurrency, DefaultConcurrency))
	var interrupted error
	for _, account := range slices.SortedFunc(slices.Values(accounts), func(a, b bank.Account) int { return cmp.Compare(a.ID, b.ID) }) {
		if interrupted = reasonToStop(groupCtx); interrupted != nil {
			break
		}
		if !from.covers(account.ID) {
			progress.start(account.ID)
			group.Go(func() error { return p.process(groupCtx, account.ID, progress) })
		}
	}
	if err := cmp.Or(group.Wait(), interrupted); err != nil {
		return bank.Result{}, err
	}
	return progress.snapshot().Result, nil
}

func reasonToStop(ctx context.Context) error {
	select {
	case <-activity.GetWorkerStopChannel(ctx):
		return errors.New("the worker is stopping")
	default:
		return ctx.Err()
	}
}
