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

// awaitApproval returns nil once a person has approved. The wait holds no worker.
func awaitApproval(ctx workflow.Context) error {
	var approval Approval
	received := false
	workflow.Go(ctx, func(ctx workflow.Context) {
		approval = receiveApproval(ctx)
		received = true
	})
	inTime, err := workflow.AwaitWithTimeout(ctx, ApprovalTimeout, func() bool { return received })
	switch {
	case err != nil:
		return err // cancelled, which is not the account's failure
	case !inTime:
		return reject(fmt.Sprint("nobody approved it within ", ApprovalTimeout))
	case !approval.Approved:
		return reject("approval refused by " + approval.By)
	}
	return nil
}

// receiveApproval waits for a signal that says yes or no. People type signals by hand.
func receiveApproval(ctx workflow.Context) Approval {
	for {
		// Receive skips a signal that does not decode, but what it has filled in by then would
		// stay for the next signal. So take the text, and decode it into a new value.
		var text json.RawMessage
		workflow.GetSignalChannel(ctx, ApprovalSignal).Receive(ctx, &text)
		var typed struct {
			Approved *bool // a plain bool would take a misspelt name for "no"
			By       string
		}
		if json.Unmarshal(text, &typed) == nil && typed.Approved != nil {
			return Approval{Approved: *typed.Approved, By: typed.By}
		}
	}
}
