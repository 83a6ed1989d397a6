package pool

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"golang.org/x/time/rate"

	"temporallab/lab/bank"
)

// Pool accrues interest on many accounts at once, inside one activity.
type Pool struct {
	Bank        bank.Bank
	Period      string
	Concurrency int     // 0 means DefaultConcurrency
	Rate        float64 // accounts a second; 0 means no limit
	Limits      bank.Limits
}

// Run does the accounts that the checkpoint does not cover, and returns the
// totals, the checkpoint's included. ctx must be an activity's. When Run
// returns, nothing that it started is still running.
func (p Pool) Run(ctx context.Context, accounts []bank.Account, from Checkpoint) (bank.Result, error) {
	progress := newProgress(from)
	stopHeartbeats := startHeartbeats(ctx, progress)
	defer stopHeartbeats()

	err := p.sweepUntilDone(ctx, bank.Distinct(accounts), progress)
	result := progress.snapshot().Result
	if ctx.Err() != nil {
		return result, ctx.Err()
	}
	if err == nil {
		err = result.Check()
	}
	if err != nil {
		return result, attemptError(err, result)
	}
	return result, nil
}

// sweepUntilDone passes over the unfinished accounts for as long as the bank works.
func (p Pool) sweepUntilDone(ctx context.Context, accounts []bank.Account, progress *progress) error {
	width := p.Concurrency
	if width <= 0 {
		width = DefaultConcurrency
	}
	limiter := newLimiter(p.Rate)
	for {
		positions := progress.remaining(len(accounts))
		if len(positions) == 0 {
			return nil
		}
		if progress.snapshot().Outage {
			positions = positions[:1] // one account is enough to learn whether the bank is back
		}
		s := p.newSweep(ctx, accounts, progress, limiter)
		err := s.run(ctx, positions, width)
		switch {
		case err == nil:
		case !errors.Is(err, bank.ErrUnavailable):
			return err
		case progress.finished() > s.finishedAtHalt:
			// The calls that were still running worked, so the bank is only busy.
		default:
			progress.noteOutage()
			return err
		}
	}
}

// sweep is one pass over some accounts. It halts at the first that it cannot finish.
type sweep struct {
	accounts []bank.Account
	progress *progress
	teller   bank.Teller

	open  context.Context // ends when no more work may begin
	close context.CancelCauseFunc

	halting        sync.Once
	finishedAtHalt int
}

func (p Pool) newSweep(ctx context.Context, accounts []bank.Account, progress *progress, limiter *rate.Limiter) *sweep {
	s := &sweep{accounts: accounts, progress: progress}
	s.open, s.close = context.WithCancelCause(ctx)
	s.teller = bank.Teller{
		Bank:      paced(s.open, bank.Guard(p.Bank, p.Limits.ForCall()), limiter),
		Period:    p.Period,
		Witnesses: bank.Witnesses(accounts),
		Spares:    s.spares,
	}
	return s
}

// run works on up to width positions at once, and returns why it halted, if it did.
func (s *sweep) run(ctx context.Context, positions []int, width int) error {
	defer s.close(nil)
	stopping := activity.GetWorkerStopChannel(ctx)
	calls, abandonCalls := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer abandonCalls()
	watcher.Go(func() {
		select {
		case <-stopping:
			s.halt(errWorkerStopping)
		case <-calls.Done():
			return
		}
		select {
		case <-time.After(drainTimeout):
			abandonCalls()
		case <-calls.Done():
		}
	})

	queue := make(chan int, len(positions))
	for _, position := range positions {
		queue <- position
	}
	close(queue)

	var workers sync.WaitGroup
	for range min(width, len(positions)) {
		workers.Go(func() {
			for position := range queue {
				if isClosed(stopping) { // the watcher may not have run yet
					s.halt(errWorkerStopping)
				}
				if s.open.Err() != nil {
					return
				}
				result, err := s.process(calls, s.accounts[position].ID)
				if err != nil {
					s.halt(err)
					return
				}
				s.progress.finish(position, result)
			}
		})
	}
	workers.Wait()
	return context.Cause(s.open)
}

// halt lets no more work begin. Only the first cause is kept.
func (s *sweep) halt(cause error) {
	s.halting.Do(func() {
		s.finishedAtHalt = s.progress.finished()
		s.close(cause)
	})
}

// spares are safe to pay early, because the batch has yet to count them.
func (s *sweep) spares() []string {
	var unfinished []bank.Account
	for _, position := range s.progress.remaining(len(s.accounts)) {
		unfinished = append(unfinished, s.accounts[position])
	}
	return bank.Witnesses(unfinished)
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
