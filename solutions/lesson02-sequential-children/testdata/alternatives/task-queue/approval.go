package children

import (
	"encoding/json"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

const (
	// StatusQuery asks an account's workflow for its Status.
	StatusQuery = "status"

	// ApprovalSignal carries an Approval to an account's workflow.
	ApprovalSignal = "approval"

	// ApprovalTimeout is how long an account waits for an Approval.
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

// awaitApproval returns nil if a person says yes within ApprovalTimeout.
func awaitApproval(ctx workflow.Context, account AccountInput, status *Status) (err error) {
	var answer Approval
	signals := workflow.GetSignalChannel(ctx, ApprovalSignal)
	received := func() bool { return receiveApproval(signals, &answer) }

	answered := received()
	if !answered {
		status.AwaitingApproval = true
		tellParent(ctx, waitNotice{AccountID: account.AccountID, Waiting: true})
		answered, err = workflow.AwaitWithTimeout(ctx, ApprovalTimeout, received)
		status.AwaitingApproval = false
		tellParent(ctx, waitNotice{AccountID: account.AccountID})
	}
	switch {
	case err != nil:
		return ctx.Err() // err has a text as its details, where the parent expects an amount
	case !answered:
		return temporal.NewNonRetryableApplicationError("no approval within "+ApprovalTimeout.String(), AccountRejected, nil)
	case !answer.Approved:
		return temporal.NewNonRetryableApplicationError("the interest was refused by "+answer.By, AccountRejected, nil)
	}
	return nil
}

// receiveApproval takes the first signal that says yes or no, and does not wait.
func receiveApproval(signals workflow.ReceiveChannel, answer *Approval) bool {
	for {
		// Any JSON object decodes as an Approval, so a mistyped one would look like a refusal.
		var typed struct {
			Approved *bool
			By       string
		}
		var text json.RawMessage
		if !signals.ReceiveAsync(&text) {
			return false
		}
		if json.Unmarshal(text, &typed) == nil && typed.Approved != nil {
			*answer = Approval{Approved: *typed.Approved, By: typed.By}
			return true
		}
	}
}
