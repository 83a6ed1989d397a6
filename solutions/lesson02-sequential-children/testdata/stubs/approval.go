package children

import (
	"time"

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

// A person may take days to answer, and the workflow may be cancelled meanwhile.
//
// TODO (step 11): write a function that waits up to ApprovalTimeout for an Approval on
// ApprovalSignal. A refusal is an AccountRejected error that says who refused. No answer in
// time is an AccountRejected error too. A cancellation is not a rejection, so return the
// cancellation's own error.
