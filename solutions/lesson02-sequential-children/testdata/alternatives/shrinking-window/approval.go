package children

import (
	"encoding/json"
	"fmt"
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

// awaitApproval returns nil if somebody says yes in time. A refusal and no answer are both
// rejections. A cancellation is not.
func awaitApproval(ctx workflow.Context) error {
	signals := workflow.GetSignalChannel(ctx, ApprovalSignal)
	timerCtx, stopTimer := workflow.WithCancel(ctx)
	defer stopTimer()
	timeout := workflow.NewTimer(timerCtx, ApprovalTimeout)
	for {
		if err := workflow.Await(ctx, func() bool { return signals.Len() > 0 || timeout.IsReady() }); err != nil || ctx.Err() != nil {
			return ctx.Err()
		}
		// The pointer tells a refusal from a mistyped signal, which has no Approved field.
		var answer struct {
			Approved *bool
			By       string
		}
		var text json.RawMessage
		received := signals.ReceiveAsync(&text)
		switch {
		case received && (json.Unmarshal(text, &answer) != nil || answer.Approved == nil):
			workflow.GetLogger(ctx).Warn("Ignored a signal that is not an Approval")
		case received && *answer.Approved:
			return nil
		case received:
			return temporal.NewNonRetryableApplicationError(fmt.Sprintf("the interest was refused by %.100q", answer.By), AccountRejected, nil)
		case timeout.IsReady():
			return temporal.NewNonRetryableApplicationError(fmt.Sprint("no approval within ", ApprovalTimeout), AccountRejected, nil)
		}
	}
}
