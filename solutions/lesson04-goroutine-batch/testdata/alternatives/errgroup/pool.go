package pool

import (
	"cmp"
	"context"
	"slices"
	"time"

	"go.temporal.io/sdk/activity"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"temporallab/lab/bank"
)

// Pool leaves the limit, the wait and the first error to errgroup.
type Pool struct {
	Bank        bank.Bank
	Period      string
	Concurrency int
	Rate        float64
	Limits      bank.Limits
}

func (p Pool) Run(ctx context.Context, accounts []bank.Account, from Checkpoint) (bank.Result, error) {
	progress := newProgress(from)
	defer startHeartbeats(ctx, progress)() // on ctx, which outlives the group's
	teller := bank.Teller{Bank: bank.Guard(p.Bank, p.Limits.ForCall()), Period: p.Period, Witnesses: bank.Witnesses(accounts)}
	teller.Spares = func() []string {
		return slices.DeleteFunc(slices.Clone(teller.Witnesses), progress.snapshot().covers)
	}

	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(p.Concurrency, DefaultConcurrency))
	limiter := newLimiter(p.Rate)
	var interrupted error
	for _, account := range slices.SortedFunc(slices.Values(bank.Distinct(accounts)), func(a, b bank.Account) int { return cmp.Compare(a.ID, b.ID) }) {
		if interrupted = reasonToStop(groupCtx); interrupted != nil {
			break
		}
		if from.covers(account.ID) {
			continue
		}
		if interrupted = awaitTurn(groupCtx, limiter); interrupted != nil {
			break
		}
		progress.start(account.ID)
		if from.Stalled && progress.snapshot().Stalled {
			if interrupted = process(ctx, teller, account.ID, progress, limiter); interrupted != nil {
				break
			}
			continue
		}
		group.Go(func() error { return process(ctx, teller, account.ID, progress, limiter) })
	}
	if err := cmp.Or(group.Wait(), interrupted); err != nil {
		return bank.Result{}, attemptError(ctx, err, progress.snapshot())
	}
	return progress.snapshot().Result, nil
}

func reasonToStop(ctx context.Context) error {
	select {
	case <-activity.GetWorkerStopChannel(ctx):
		return errWorkerStopping
	default:
		return ctx.Err()
	}
}

func awaitTurn(ctx context.Context, limiter *rate.Limiter) error {
	if delay := limiter.Reserve().Delay(); delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		case <-activity.GetWorkerStopChannel(ctx):
		}
	}
	return reasonToStop(ctx)
}
