package children

import (
	"encoding/json"
	"fmt"
	"time"

	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

const (
	// StatusQuery asks an account's workflow for its Status.
	StatusQuery = "status"

	// ApprovalSignal carries an Approval to an account's workflow.
	ApprovalSignal = "approval"

	// ApprovalTimeout is how long an account waits for one.
	ApprovalTimeout = 72 * time.Hour
)

// Status is what an approver needs to know.
type Status struct {
	AwaitingApproval bool
	Interest         bank.Cents // 0 until it is worked out
}

// Approval is a person's decision on an account's interest.
type Approval struct {
	Approved bool
	By       string
}

// noticeSignal carries a notice from a child to its batch.
const noticeSignal = "approval-notice"

// notice says that a child has begun to wait for a person, or has been approved.
type notice struct {
	AccountID string
	Approved  *bank.Cents // nil when the wait begins
}

// answer is a signal as somebody typed it. Approved is nil unless it is a real Approval.
type answer struct {
	Approved *bool
	By       string
}

func decodeAnswer(text json.RawMessage) (a answer) {
	if json.Unmarshal(text, &a) != nil {
		return answer{}
	}
	return a
}

// awaitApproval returns nil only if a person says yes within ApprovalTimeout.
func awaitApproval(ctx workflow.Context, accountID string, status *Status) error {
	var approval answer
	var received bool
	approvals := workflow.GetSignalChannel(ctx, ApprovalSignal)
	workflow.Go(ctx, func(ctx workflow.Context) {
		// A blocked Receive would take a signal out of the channel before this goroutine has its turn.
		for workflow.Await(ctx, func() bool { return approvals.Len() > 0 && !received }) == nil {
			var text json.RawMessage
			approvals.ReceiveAsync(&text)
			approval = decodeAnswer(text)
			received = approval.Approved != nil
		}
	})

	status.AwaitingApproval = true
	notifyBatch(ctx, notice{AccountID: accountID})
	_, err := workflow.AwaitWithTimeout(ctx, ApprovalTimeout, func() bool { return received })
	status.AwaitingApproval = false

	// A decision that arrives together with the timeout, or with a cancellation, must not be lost.
	for text := json.RawMessage(nil); approval.Approved == nil && approvals.ReceiveAsync(&text); text = nil {
		approval = decodeAnswer(text)
	}
	received = true // which ends the goroutine's reading
	switch {
	case approval.Approved == nil && err != nil:
		return err
	case approval.Approved != nil && *approval.Approved:
		notifyBatch(ctx, notice{AccountID: accountID, Approved: &status.Interest})
		return nil
	case approval.Approved != nil:
		return rejection(fmt.Sprintf("approval refused by %.100s", approval.By))
	default:
		return rejection(fmt.Sprintf("no approval within %v", ApprovalTimeout))
	}
}

// notifyBatch only logs a failure: the account can be paid even if its batch is gone.
func notifyBatch(ctx workflow.Context, n notice) {
	parent := workflow.GetInfo(ctx).ParentWorkflowExecution
	if parent == nil {
		return
	}
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	if err := workflow.SignalExternalWorkflow(ctx, parent.ID, parent.RunID, noticeSignal, n).Get(ctx, nil); err != nil {
		workflow.GetLogger(ctx).Warn("could not notify the batch", "error", err)
	}
}
