package children

import (
	"errors"
	"fmt"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// Note is what the batch remembers of an account that it must come back to.
type Note struct {
	Parked   bool        `json:",omitempty"` // its run ended while it waited for a person
	Approved *bank.Cents `json:",omitempty"` // kept so that nobody is asked twice
	Rejected string      `json:",omitempty"` // the reason; only SetAside is left to do
	FailedAt string      `json:",omitempty"` // the activity that Strikes is about
	Strikes  int         `json:",omitempty"` // how often it failed while a witness worked
	Delays   int         `json:",omitempty"` // how often RetryAt was set
	RetryAt  time.Time   `json:",omitzero"`
}

func (b *batch) inputFor(j *job) AccountInput {
	return AccountInput{Period: b.Period, AccountID: j.account.ID, Limits: b.Limits, Approved: j.note.Approved}
}

// work runs an account's child, and reports whether the account is now counted.
func (b *batch) work(ctx workflow.Context, j *job) (finished bool) {
	if j.note.Rejected != "" {
		return b.setAside(ctx, j, j.note.Rejected, false)
	}
	input := b.inputFor(j)
	childCtx := workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID:            AccountWorkflowID(input),
		WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
		ParentClosePolicy:     enumspb.PARENT_CLOSE_POLICY_REQUEST_CANCEL,
		WaitForCancellation:   true,
	})
	var interest bank.Cents
	err := workflow.ExecuteChildWorkflow(childCtx, InterestAccrualAccount, input).Get(ctx, &interest)

	j.note.Parked = j.waiting && temporal.IsCanceledError(err)
	if j.waiting {
		j.waiting, b.Health.MovedAt = false, workflow.Now(ctx)
	}
	reason, rejected := messageOf(err, AccountRejected)
	var taken *temporal.ChildWorkflowExecutionAlreadyStartedError
	var failed *temporal.ActivityError
	switch {
	case err == nil:
		b.Health.addWitness(j.account.ID)
		b.count(ctx, bank.Result{Credited: 1, Interest: interest})
		return true
	case rejected:
		j.note.Rejected = reason
		return b.setAside(ctx, j, reason, false)
	case ctx.Err() != nil:
		return false
	case errors.As(err, &taken):
		return b.checkHolder(ctx, j)
	case errors.As(err, &failed):
		return b.diagnose(ctx, j, failed)
	}
	// Somebody stopped this child by hand, or it has a bug. A new child would pay against their will.
	b.fatal = fmt.Errorf("account %s: %w", j.account.ID, err)
	return false
}

// checkHolder finds out whether a refused ID means that the account is paid.
func (b *batch) checkHolder(ctx workflow.Context, j *job) (finished bool) {
	id := AccountWorkflowID(b.inputFor(j))
	completed, err := call[bool](withAttempts(ctx, time.Minute, 1), activities.HasCompleted, id)
	if !completed {
		if err == nil {
			err = fmt.Errorf("somebody else started %s, and it did not complete", id)
		}
		b.delay(ctx, j, err)
		return false
	}
	b.Health.addWitness(j.account.ID)
	b.count(ctx, bank.Result{AlreadyCredited: 1})
	return true
}

// setAside lets the bank say how the account counts, because a failed child may have paid.
func (b *batch) setAside(ctx workflow.Context, j *job, reason string, stuck bool) (finished bool) {
	if ctx.Err() != nil {
		return false
	}
	ctx = workflow.WithHeartbeatTimeout(withAttempts(ctx, b.ForAttempt(), callAttempts), 30*time.Second)
	input := SetAsideInput{Account: b.inputFor(j), Reason: reason, Stuck: stuck, Limits: b.Limits}
	result, err := call[bank.Result](ctx, activities.SetAside, input)
	if _, broken := messageOf(err, bankBroken); broken {
		b.fatal = err
		return false
	}
	if err != nil {
		b.pause(ctx, err)
		return false
	}
	if result.Credited > 0 && !stuck {
		b.Health.addWitness(j.account.ID) // frozen, but a rejection shows that the bank works
	}
	b.count(ctx, result)
	return true
}

// count adds a finished account, which also shows that the bank works.
func (b *batch) count(ctx workflow.Context, result bank.Result) {
	b.Done.Merge(result)
	b.Health = Health{Witnesses: b.Health.Witnesses, MovedAt: workflow.Now(ctx)}
}
