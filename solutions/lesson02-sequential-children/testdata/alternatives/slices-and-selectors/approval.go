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

// awaitApproval selects between the signal and a timer of its own.
func awaitApproval(ctx workflow.Context) error {
	timerCtx, stopTimer := workflow.WithCancel(ctx)
	defer stopTimer()

	var verdict error
	decided := false
	selector := workflow.NewSelector(ctx)
	selector.AddFuture(workflow.NewTimer(timerCtx, ApprovalTimeout), func(timer workflow.Future) {
		decided = true
		if verdict = timer.Get(ctx, nil); verdict == nil {
			verdict = reject("no approval came in time")
		}
	})
	selector.AddReceive(workflow.GetSignalChannel(ctx, ApprovalSignal), func(c workflow.ReceiveChannel, _ bool) {
		var approval struct {
			Approved *bool
			By       string
		}
		var text json.RawMessage
		decided = c.ReceiveAsync(&text) && json.Unmarshal(text, &approval) == nil && approval.Approved != nil
		if decided && !*approval.Approved {
			verdict = reject(approval.By + " said no")
		}
	})
	for !decided {
		selector.Select(ctx)
	}
	return verdict
}
