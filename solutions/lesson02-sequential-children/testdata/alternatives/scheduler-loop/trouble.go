package children

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

const (
	maxWitnesses   = 8
	witnessAnswers = 4 // in a row, which a busy bank seldom gives
	stuckStrikes   = 2 // one could be an outage that ended just before the witness was asked

	// A bug is believed when it has struck this many children in a row, for this long.
	brokenChildren = 8
	brokenAfter    = time.Minute

	firstWait = 2 * time.Second
	maxWait   = 3 * time.Minute
)

// Health is what the batch has learned about the bank.
type Health struct {
	Witnesses []string  `json:",omitempty"` // accounts that are paid
	MovedAt   time.Time `json:",omitzero"`  // the Deadline counts from here

	// These are cleared whenever an account is finished.
	LastError string    `json:",omitempty"`
	Pauses    int       `json:",omitempty"`
	ResumeAt  time.Time `json:",omitzero"`
	Bugs      int       `json:",omitempty"` // children in a row that met an unexpected error
	BugsSince time.Time `json:",omitzero"`
}

func (h *Health) addWitness(id string) {
	h.Witnesses = append([]string{id}, h.Witnesses[:min(len(h.Witnesses), maxWitnesses-1)]...)
}

// diagnose decides whether a failed call is the fault of the account or of the bank.
func (b *batch) diagnose(ctx workflow.Context, j *job, failed *temporal.ActivityError) (finished bool) {
	activity, cause := failed.ActivityType().GetName(), failed.Unwrap()
	trouble := fmt.Errorf("%s of %s: %w", activity, j.account.ID, cause)
	b.Health.LastError = trouble.Error()
	if activity == "RecordFailure" {
		// No witness can repeat this call. It follows a rejection, so only the record is missing.
		j.note.Rejected = "rejected after its credit"
		return b.setAside(ctx, j, j.note.Rejected, false)
	}

	witnessErr := b.askWitnesses(ctx, j, activity)
	switch {
	case ctx.Err() != nil:
		return false
	case witnessErr == nil:
		b.Health.Pauses, b.Health.Bugs = 0, 0
		if j.note.FailedAt != activity {
			j.note.FailedAt, j.note.Strikes = activity, 0
		}
		if j.note.Strikes++; j.note.Strikes >= stuckStrikes {
			return b.setAside(ctx, j, trouble.Error(), true)
		}
		return false
	case mayPass(cause) || mayPass(witnessErr):
		b.Health.Bugs = 0
		b.pause(ctx, trouble)
	default:
		b.suspectBug(ctx, trouble)
	}
	j.note.Strikes = 0
	return false
}

// askWitnesses returns nil if the call works every time for some other account.
func (b *batch) askWitnesses(ctx workflow.Context, j *job, activity string) (err error) {
	ctx = withAttempts(ctx, b.ForCall(), 1)
	ask := func(witnesses []string) error {
		return do(ctx, activities.TryWitness, WitnessInput{Account: b.inputFor(j), Witnesses: witnesses, FailedActivity: activity})
	}
	// One at a time: among many, even a busy bank would answer for one.
	var witness []string
	for range max(len(b.Health.Witnesses), 1) {
		known := b.Health.Witnesses
		witness = known[:min(len(known), 1)]
		if err = ask(witness); err == nil {
			break
		}
		// This witness may have trouble of its own, so another goes first next time.
		if known = b.Health.Witnesses; len(known) > 1 {
			b.Health.Witnesses = slices.Concat(known[1:], known[:1])
		}
		if mayPass(err) || ctx.Err() != nil {
			break
		}
	}
	for answers := 1; err == nil && answers < witnessAnswers; answers++ {
		err = ask(witness)
	}
	return err
}

func (b *batch) suspectBug(ctx workflow.Context, trouble error) {
	now := workflow.Now(ctx)
	if b.Health.Bugs++; b.Health.Bugs == 1 {
		b.Health.BugsSince = now
	}
	if b.Health.Bugs >= brokenChildren && now.Sub(b.Health.BugsSince) >= brokenAfter {
		b.fatal = fmt.Errorf("%w: %w", bank.ErrBroken, trouble)
	}
}

// pause holds back every account. Children that fail together share one pause.
func (b *batch) pause(ctx workflow.Context, trouble error) {
	if ctx.Err() != nil {
		return
	}
	b.Health.LastError = trouble.Error()
	if now := workflow.Now(ctx); !now.Before(b.Health.ResumeAt) {
		b.Health.ResumeAt = now.Add(backoff(b.Health.Pauses))
		b.Health.Pauses++
	}
}

// delay puts off one account, for trouble that is not the bank's.
func (b *batch) delay(ctx workflow.Context, j *job, trouble error) {
	b.Health.LastError = trouble.Error()
	j.note.RetryAt = workflow.Now(ctx).Add(backoff(j.note.Delays))
	j.note.Delays++
}

func backoff(earlier int) time.Duration { return min(firstWait<<min(earlier, 10), maxWait) }

func (b *batch) deadline() time.Duration { return cmp.Or(b.Deadline, bank.DefaultDeadline) }

// onTheClock is false while nothing is failing, and while the batch waits only for people.
func (b *batch) onTheClock() bool {
	unparked := func(a bank.Account) bool { return !b.Notes[a.ID].Parked }
	return b.Health.LastError != "" && (b.working() > 0 || slices.ContainsFunc(b.Accounts, unparked))
}

func (b *batch) overdue(ctx workflow.Context) bool {
	return b.onTheClock() && workflow.Now(ctx).Sub(b.Health.MovedAt) >= b.deadline()
}
