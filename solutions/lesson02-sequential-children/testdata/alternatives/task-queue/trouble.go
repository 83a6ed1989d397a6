package children

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

const (
	// maxPause and a child's own 15 s of retries make about one try a minute in an outage.
	maxPause = 45 * time.Second

	// stuckAfter is how many tries in a row must fail at a call that works for a witness.
	// One is not enough: an outage may end just before the witness is asked.
	stuckAfter = 3

	// brokenAfter is how many tries in a row must panic, with no witness that works.
	brokenAfter = 6

	maxWitnesses = 8
)

// Trouble is what has gone wrong since an account was last finished.
type Trouble struct {
	Since  time.Time     // the first failure
	Pause  time.Duration // the wait before each try; 0 while the bank seems to work
	Panics int           // see brokenAfter
}

// noteFinished counts an account, which also shows that the bank works.
func (b *batch) noteFinished(task Task, result bank.Result) {
	b.Result.Merge(result)
	b.Trouble = Trouble{}
	// An account that was set aside may be paid, but it is no sign of a healthy bank.
	if task.Reason == "" {
		b.Witnesses = append(b.Witnesses, task.AccountID)
		b.Witnesses = b.Witnesses[max(0, len(b.Witnesses)-maxWitnesses):]
	}
}

// noteFailure blames the error of a try on the account or on the bank. It returns an error
// if the batch must give up.
func (b *batch) noteFailure(ctx workflow.Context, task *Task, err error) error {
	if _, broken := causeOfType(err, "BankBroken"); broken {
		return err
	}

	if call := failedCall(err); call != "" && b.worksForWitness(ctx, task, call) {
		task.strike(call, err)
		b.Trouble.Pause, b.Trouble.Panics = 0, 0
		return nil
	}
	task.Strikes = 0
	if b.Trouble.Since.IsZero() {
		b.Trouble.Since = workflow.Now(ctx)
	}
	b.Trouble.Pause = min(2*b.Trouble.Pause+time.Second, maxPause)

	var panicked *temporal.PanicError
	if !errors.As(err, &panicked) {
		b.Trouble.Panics = 0
	} else if b.Trouble.Panics++; b.Trouble.Panics >= brokenAfter {
		return fmt.Errorf("%v: %w", bank.ErrBroken, err)
	}
	if b.working() < len(b.open) {
		return nil // a wait for a person does not count towards the deadline
	}
	if deadline := cmp.Or(b.Deadline, bank.DefaultDeadline); workflow.Now(ctx).Sub(b.Trouble.Since) >= deadline {
		return fmt.Errorf("no account was finished within the deadline of %v: %w", deadline, err)
	}
	return nil
}

// strike notes that a call failed for this account and worked for a witness.
func (t *Task) strike(call string, err error) {
	if call != t.FailedCall {
		t.FailedCall, t.Strikes = call, 0
	}
	if t.Strikes++; t.Strikes >= stuckAfter {
		t.Stuck, t.Reason = true, call+": "+rootCause(err).Error()
	}
}

// lastTry reports whether one more strike makes the account stuck.
func (t *Task) lastTry() bool { return t.Strikes == stuckAfter-1 }

func (b *batch) worksForWitness(ctx workflow.Context, task *Task, call string) bool {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 2 * b.ForCall(), // a witness may need a look-up before its call
		// With retries, the witness would outlast a short outage, and the account would be blamed.
		RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	})
	var activities *Activities
	in := WitnessInput{Account: b.accountInput(task), Witnesses: b.Witnesses, FailedActivity: call}
	return workflow.ExecuteActivity(ctx, activities.TryWitness, in).Get(ctx, nil) == nil
}
