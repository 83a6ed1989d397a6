package pool

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"

	"temporallab/lab/bank"
)

// Pool pays interest on many accounts at once, inside one activity.
type Pool struct {
	Bank        bank.Bank
	Period      string
	Concurrency int     // 0 means DefaultConcurrency
	Rate        float64 // accounts a second; 0 means no limit
	Limits      bank.Limits
}

// Run processes the accounts that the checkpoint does not cover, and returns the totals, which
// include the checkpoint's totals. ctx must be an activity's context. When Run returns, nothing
// that it started is still running.
func (p Pool) Run(ctx context.Context, accounts []bank.Account, from Checkpoint) (bank.Result, error) {
	accounts = bank.Distinct(accounts)
	progress := &progress{checkpoint: from.clone()}
	stopHeartbeats := startHeartbeats(ctx, progress)
	defer stopHeartbeats()

	err := p.dispatch(ctx, accounts, progress)
	result := progress.snapshot().Result
	if err == nil {
		err = result.Check()
	}
	if err != nil {
		return result, attemptError(ctx, err, result)
	}
	return result, nil
}

// report is what an account's goroutine tells dispatch when it ends.
type report struct {
	position int
	err      error
}

// dispatch runs a goroutine for each account that is left, up to a limit. It returns when none is
// running and none may start, with an error if any account is still left.
//
// A busy bank and a bank that is down refuse a call in the same way. So an account that gives up
// goes back into the queue, and nothing starts until a running account finishes. If none does, the
// bank is down.
func (p Pool) dispatch(ctx context.Context, accounts []bank.Account, progress *progress) error {
	// Ending open stops new accounts and new tries. Ending calls also cuts off the running ones.
	calls, cutOff := context.WithCancel(ctx)
	defer cutOff()
	open, shut := context.WithCancelCause(calls)
	defer shut(nil)

	teller := p.newTeller(open, accounts, progress)
	from := progress.snapshot()
	queue := from.left(len(accounts))
	full := cmp.Or(p.Concurrency, DefaultConcurrency)
	limit := full
	if from.BankDown {
		limit = 1 // one account is enough to find out whether the bank is back
	}

	var (
		running  int
		refusal  error
		reports  = make(chan report)
		stopping = activity.GetWorkerStopChannel(ctx)
		overdue  <-chan time.Time
	)
	for {
		for len(queue) > 0 && running < limit && open.Err() == nil {
			position := queue[0]
			queue = queue[1:]
			running++
			progress.start(position)
			go func() {
				outcome, err := process(open, calls, teller, accounts[position].ID, progress)
				if err == nil {
					progress.finish(position, outcome)
				}
				reports <- report{position, err}
			}()
		}
		if running == 0 {
			break
		}

		select {
		case <-stopping:
			shut(errStopping)
			stopping, overdue = nil, time.After(stopGrace)
		case <-overdue:
			cutOff()
		case r := <-reports:
			running--
			if r.err == nil {
				limit = full
				continue
			}
			queue = append([]int{r.position}, queue...) // at the front, to keep the checkpoint small
			if errors.Is(r.err, bank.ErrUnavailable) {
				limit, refusal = 0, r.err
			} else {
				shut(r.err)
			}
		}
	}

	switch {
	case len(queue) == 0:
		return nil
	case open.Err() != nil:
		return context.Cause(open)
	default:
		progress.noteBankDown()
		return refusal
	}
}
