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
	ctx, stopTimer := workflow.WithCancel(ctx)
	defer stopTimer()
	timer := workflow.NewTimer(ctx, ApprovalTimeout)

	// After a time with no worker, an answer and the timer can arrive in one workflow
	// task. A waiting Selector takes whichever happened first.
	var approval *Approval
	timerEnded := false
	selector := workflow.NewSelector(ctx).
		AddReceive(workflow.GetSignalChannel(ctx, ApprovalSignal), func(signals workflow.ReceiveChannel, _ bool) {
			approval = readApproval(signals)
		}).
		AddFuture(timer, func(workflow.Future) { timerEnded = true })
	for approval == nil && !timerEnded {
		selector.Select(ctx)
	}

	switch {
	case approval == nil && ctx.Err() != nil:
		return ctx.Err() // cancelled, which is not the account's failure
	case approval == nil:
		return reject(fmt.Sprint("nobody approved it within ", ApprovalTimeout))
	case !approval.Approved:
		return reject("approval refused by " + approval.By)
	}
	return nil
}

// readApproval returns nil unless the next signal says yes or no. People type signals by hand.
func readApproval(signals workflow.ReceiveChannel) *Approval {
	// The SDK skips a signal that does not decode, but what it has filled in by then would
	// stay for the next signal. So take the text, and decode it into a new value.
	var text json.RawMessage
	signals.ReceiveAsync(&text)
	var typed struct {
		Approved *bool // a plain bool would take a misspelt name for "no"
		By       string
	}
	if json.Unmarshal(text, &typed) != nil || typed.Approved == nil {
		return nil
	}
	return &Approval{Approved: *typed.Approved, By: typed.By}
}
