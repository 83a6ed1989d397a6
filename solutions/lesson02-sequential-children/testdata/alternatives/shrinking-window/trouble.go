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
	maxWitnesses = 16

	// stuckAfter is more than 1, because an outage can end just before a witness is asked.
	stuckAfter = 2

	// brokenAfter is high enough that a few bad accounts at the start do not fail the batch.
	brokenAfter = 10

	// briefTrouble is how long every child may fail in an unexpected way, as behind a gateway that restarts.
	briefTrouble = 30 * time.Second

	// maxPause and a child's own retries add up to a minute.
	maxPause = 45 * time.Second
)

// Note is what the batch remembers of an account that it has tried and not finished.
type Note struct {
	Agreed  *bank.Cents `json:",omitempty"` // the amount that a child began to pay
	Strikes int         `json:",omitempty"` // failures in a row while a witness worked
	Reason  string      `json:",omitempty"` // if set, start no more children, and set the account aside
	Parked  bool        `json:",omitempty"` // it was waiting for approval when its run ended
}

// diagnose finds out whose fault a child's failure is. It reports whether the bank works.
func (b *batch) diagnose(ctx workflow.Context, t *turn, note *Note, failure error) bool {
	var failed *temporal.ActivityError
	if !errors.As(failure, &failed) {
		return false
	}
	name := failed.ActivityType().GetName()
	if name == "RecordFailure" {
		// The account is paid and only its record is missing. SetAside can finish that.
		note.Reason = "rejected after its credit"
		return false
	}

	// One attempt, because a later one would say nothing about the time of the failure.
	ctx = workflow.WithRetryPolicy(ctx, temporal.RetryPolicy{MaximumAttempts: 1})
	var activities *Activities
	in := WitnessInput{Account: b.accountInput(t), Witnesses: b.Witnesses, FailedActivity: name}
	if err := workflow.ExecuteActivity(ctx, activities.TryWitness, in).Get(ctx, nil); err != nil {
		// With no paid account, the witness is picked at random and may be stuck itself.
		if len(b.Witnesses) > 0 {
			note.Strikes = 0
		}
		if isBug(failure) {
			b.Bugs++
		}
		return false
	}
	b.Bugs = 0
	if t.crowded {
		return true // our other children may have kept the bank busy, so this proves nothing
	}
	if note.Strikes++; note.Strikes >= stuckAfter {
		note.Reason = fmt.Sprint(name, ": ", failed.Unwrap())
	}
	return true
}

// giveUp returns an error if the batch should not go on after this failure.
func (b *batch) giveUp(ctx workflow.Context, failure error) error {
	switch {
	case (b.Bugs >= brokenAfter && b.idle(ctx) > briefTrouble) || hasType(failure, bankBroken):
		return fmt.Errorf("%v, and the batch ended with %s: %w", bank.ErrBroken, b.Done.Summary(), failure)
	case b.idle(ctx) >= cmp.Or(b.Deadline, bank.DefaultDeadline):
		return fmt.Errorf("the deadline passed with %s: %w", b.Done.Summary(), failure)
	}
	return nil
}

// idle is how long the batch has gone without finishing an account.
func (b *batch) idle(ctx workflow.Context) time.Duration {
	return workflow.Now(ctx).Sub(b.IdleSince)
}

// pause waits as long as the trouble has lasted, up to maxPause, so a short outage costs little.
func (b *batch) pause(ctx workflow.Context) {
	_ = workflow.Sleep(ctx, min(max(b.idle(ctx), time.Second), maxPause)) // the batch checks ctx itself
}
