package pool

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"

	"temporallab/lab/bank"
)

// headStart is long enough to find the bank down, and short enough that one
// account which hangs does not hold up the others.
const headStart = 20 * time.Second

// Pool accrues interest on many accounts at once, inside one activity.
type Pool struct {
	Bank        bank.Bank
	Period      string
	Concurrency int     // 0 means DefaultConcurrency
	Rate        float64 // accounts a second; 0 means no limit
	Limits      bank.Limits
	Witnesses   []string // more for the Teller, if these accounts are part of a larger batch
}

// Run does the accounts that the checkpoint does not cover, and returns the
// totals, the checkpoint's included. ctx must be an activity's. Before Run
// returns, it waits for every account that it has started.
func (p Pool) Run(ctx context.Context, accounts []bank.Account, from Checkpoint) (bank.Result, error) {
	progress := newProgress(from)
	stopHeartbeats := startHeartbeats(ctx, progress)
	defer stopHeartbeats()

	ids := sortedIDs(accounts)
	// Heartbeats show that the worker is alive, not that the work moves. So every call needs a timeout.
	teller := bank.Teller{
		Bank:      bank.Guard(p.Bank, p.Limits.ForCall()),
		Period:    p.Period,
		Witnesses: slices.Concat(bank.Witnesses(accounts), p.Witnesses),
		Spares:    func() []string { return progress.lastUnfinished(ids) },
		Borrow:    from.Stalled,
	}

	// After an error no account starts. Calls that are running go on, because a
	// busy bank refuses some calls while it answers others.
	starting, stopStarting := context.WithCancelCause(ctx)
	defer stopStarting(nil)
	go stopWithWorker(starting, stopStarting)

	slots := make(chan struct{}, cmp.Or(max(p.Concurrency, 0), DefaultConcurrency))
	limiter := newLimiter(p.Rate)
	var running sync.WaitGroup
	alone := from.Stalled // the bank may still be down, and one account is enough to find out
	for _, id := range ids {
		if from.covers(id) {
			continue
		}
		// Taking the slot here, and not in the goroutine, bounds the goroutines too.
		if err := takeSlot(starting, slots); err != nil {
			stopStarting(err)
			break
		}
		if err := limiter.Wait(starting); err != nil {
			stopStarting(err)
			break
		}
		progress.start(id)
		ended := make(chan struct{})
		running.Go(func() {
			defer close(ended)
			defer func() { <-slots }()
			if err := process(ctx, teller, id, progress, limiter); err != nil {
				progress.stall()
				stopStarting(err)
			}
		})
		if alone {
			select {
			case <-ended:
			case <-time.After(headStart):
			}
			alone = false
		}
	}
	running.Wait()

	// The error may also have come after the last account had started.
	if err := context.Cause(starting); err != nil {
		return bank.Result{}, attemptError(ctx, err, progress.snapshot())
	}
	return progress.snapshot().Result, nil
}

// stopWithWorker ends every wait for a slot or a turn when the worker begins to stop.
func stopWithWorker(starting context.Context, stopStarting context.CancelCauseFunc) {
	select {
	case <-activity.GetWorkerStopChannel(starting):
		stopStarting(errWorkerStopping)
	case <-starting.Done():
	}
}

// takeSlot waits for room to start an account, or for a reason to start no more.
func takeSlot(ctx context.Context, slots chan<- struct{}) error {
	select {
	case slots <- struct{}{}:
	case <-ctx.Done():
	}
	return context.Cause(ctx) // also with a slot: select picks at random when both are ready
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
