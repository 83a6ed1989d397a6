package children

import (
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

const (
	// An account is stuck when its child has failed this often while the bank worked.
	stuckStrikes = 2

	// The bank is broken after this many panics or unexpected errors in a row,
	// if they have gone on for so long. A brief one then has time to pass.
	brokenAfter     = 20
	brokenFor       = 30 * time.Second
	unexpectedPause = 2 * time.Second

	// While the bank is down, the batch waits this long between children.
	outagePause = 15 * time.Second
)

// Trouble is what a batch remembers about children that failed. It travels from run to run.
type Trouble struct {
	Witnesses []string        // the last few accounts that were paid
	Strikes   map[string]int  // by account; looked up and never ranged over, so safe in a workflow
	Postponed map[string]bool // accounts that still waited for a person when their run ended
	Since     time.Time       // of the first failure since an account was last finished

	Unexpected      int // errors in a row that were neither a rejection nor an outage
	UnexpectedSince time.Time
}

// paid makes an account a witness.
func (t *Trouble) paid(account AccountInput) {
	const few = 8
	t.Witnesses = append(t.Witnesses[max(len(t.Witnesses)+1-few, 0):], account.AccountID)
}

// passed notes that an account is finished, so the batch is moving.
func (t *Trouble) passed(account AccountInput) {
	t.Since, t.Unexpected = time.Time{}, 0
	delete(t.Strikes, account.AccountID)
	delete(t.Postponed, account.AccountID)
}

func (t *Trouble) postpone(account AccountInput) {
	if t.Postponed == nil {
		t.Postponed = map[string]bool{}
	}
	t.Postponed[account.AccountID] = true
}

// isStuck decides whose fault a child's failure is. One failure cannot say, so it
// asks whether the bank works for another account. An error ends the batch.
func (t *Trouble) isStuck(ctx workflow.Context, account AccountInput, failure error) (bool, error) {
	var activities *Activities
	check := WitnessInput{Account: account, Witnesses: t.Witnesses, FailedActivity: failedActivity(failure)}
	once := workflow.WithRetryPolicy(ctx, temporal.RetryPolicy{MaximumAttempts: 1})
	if workflow.ExecuteActivity(once, activities.TryWitness, check).Get(ctx, nil) == nil {
		if t.Strikes == nil {
			t.Strikes = map[string]int{}
		}
		t.Strikes[account.AccountID]++
		return t.Strikes[account.AccountID] >= stuckStrikes, nil
	}
	if isUnexpected(failure) {
		if t.Unexpected++; t.Unexpected == 1 {
			t.UnexpectedSince = workflow.Now(ctx)
		}
		if t.Unexpected >= brokenAfter && workflow.Now(ctx).Sub(t.UnexpectedSince) >= brokenFor {
			return false, fmt.Errorf("the bank or its client is broken: %w", failure)
		}
		return false, workflow.Sleep(ctx, unexpectedPause)
	}
	if err := t.checkDeadline(ctx, account, failure); err != nil {
		return false, err
	}
	return false, workflow.Sleep(ctx, outagePause)
}

// checkDeadline returns an error once no account has been finished for too long.
func (t *Trouble) checkDeadline(ctx workflow.Context, account AccountInput, failure error) error {
	if t.Since.IsZero() {
		t.Since = workflow.Now(ctx)
	}
	if deadline := account.ForAllAttempts(); workflow.Now(ctx).Sub(t.Since) >= deadline {
		return fmt.Errorf("no account was finished for %v: %w", deadline, failure)
	}
	return ctx.Err()
}

func failedActivity(err error) string {
	var failed *temporal.ActivityError
	if errors.As(err, &failed) {
		return failed.ActivityType().GetName()
	}
	return ""
}
