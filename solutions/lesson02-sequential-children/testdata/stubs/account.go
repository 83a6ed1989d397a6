package children

import (
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// AccountWorkflowID is the ID of the workflow for one account in one period.
func AccountWorkflowID(account AccountInput) string {
	// TODO (step 7): make it of the period and the account's ID, and of nothing else.
	return ""
}

// InterestAccrualAccount works out one account's interest, pays it and returns
// it. It completes only if the account is paid.
func InterestAccrualAccount(ctx workflow.Context, account AccountInput) (bank.Cents, error) {
	// TODO (step 2): run these activities one at a time, each with a minute an
	// attempt and 5 attempts, and fail at the first error. Those marked * are only
	// for a profile with HasLinkedProducts.
	//
	//	  LoadProfile, Balance, Rate
	//	* LinkedProducts, a ProductBalance for each, BonusRate on their sum
	//	  CalculateInterest, at the rate plus any bonus
	//	  CreditInterest
	//	* UpdateLinkedProducts
	//	  SendStatement
	//
	// TODO (step 9): if the account is rejected after its credit, record that with
	// RecordFailure, skip what is left, and return the interest all the same. If
	// RecordFailure fails, return its error.
	//
	// TODO (step 10): just before the credit, return ctx.Err() if it is not nil. From
	// there on, use workflow.NewDisconnectedContext.
	//
	// TODO (step 11): answer StatusQuery from the start. If the profile has
	// NeedsApproval, wait for it (see approval.go) once the interest is known, and
	// before you disconnect the context.
	return 0, todo.NotWritten("InterestAccrualAccount")
}
