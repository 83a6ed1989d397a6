package children

import (
	"encoding/json"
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

// awaitApproval waits for the channel to fill, with a new timer after each mistyped signal.
func awaitApproval(ctx workflow.Context) error {
	signals := workflow.GetSignalChannel(ctx, ApprovalSignal)
	deadline := workflow.Now(ctx).Add(ApprovalTimeout)
	for {
		left := max(deadline.Sub(workflow.Now(ctx)), time.Second)
		if inTime, err := workflow.AwaitWithTimeout(ctx, left, func() bool { return signals.Len() > 0 }); err != nil {
			return ctx.Err()
		} else if !inTime {
			return reject("no approval came in time")
		}
		var text json.RawMessage
		var approval struct {
			Approved *bool
			By       string
		}
		switch {
		case !signals.ReceiveAsync(&text) || json.Unmarshal(text, &approval) != nil || approval.Approved == nil:
		case *approval.Approved:
			return nil
		default:
			return reject(approval.By + " said no")
		}
	}
}
