package children

import (
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/todo"
)

// AccountWorkflowID is the ID of the workflow for one account in one period.
func AccountWorkflowID(account AccountInput) string {
	// TODO (step 7): build the ID from the period and the account's ID, and from nothing else.
	return ""
}

// InterestAccrualAccount works out one account's interest, pays it and returns the amount. The
// workflow completes only if the account is paid.
func InterestAccrualAccount(ctx workflow.Context, account AccountInput) (bank.Cents, error) {
	// TODO (step 2): put the activity options into ctx: 5 attempts of a minute each.
	// Then do these four things in order, and return the first error or else the interest:
	//
	//	run the activity LoadProfile
	//	call workOutInterest
	//	run the activity CreditInterest
	//	call announceCredit
	//
	// TODO (step 9): if an account is rejected after its credit, it has been paid, and must count
	// as paid.
	//
	// TODO (step 10): after a cancellation, begin no payment, but finish one that has begun.
	//
	// TODO (step 11): answer StatusQuery, and pay only after an approval if the profile needs one.
	return 0, todo.NotWritten("InterestAccrualAccount")
}

// workOutInterest runs three activities, and more for an account with linked products.
// ctx must have activity options.
func workOutInterest(ctx workflow.Context, account AccountInput, profile bank.Profile) (bank.Cents, error) {
	var activities *Activities
	var figures InterestInput
	if err := workflow.ExecuteActivity(ctx, activities.Balance, account).Get(ctx, &figures.Balance); err != nil {
		return 0, err
	}
	if err := workflow.ExecuteActivity(ctx, activities.Rate, account).Get(ctx, &figures.Rate); err != nil {
		return 0, err
	}
	if profile.HasLinkedProducts {
		bonus, err := workOutBonus(ctx, account)
		if err != nil {
			return 0, err
		}
		figures.Rate += bonus
	}
	var interest bank.Cents
	err := workflow.ExecuteActivity(ctx, activities.CalculateInterest, figures).Get(ctx, &interest)
	return interest, err
}

func workOutBonus(ctx workflow.Context, account AccountInput) (bank.BasisPoints, error) {
	var activities *Activities
	var products []string
	if err := workflow.ExecuteActivity(ctx, activities.LinkedProducts, account).Get(ctx, &products); err != nil {
		return 0, err
	}
	linked := BonusInput{Account: account}
	for _, name := range products {
		var balance bank.Cents
		product := ProductInput{Account: account, Product: name}
		if err := workflow.ExecuteActivity(ctx, activities.ProductBalance, product).Get(ctx, &balance); err != nil {
			return 0, err
		}
		linked.LinkedBalance += balance
	}
	var bonus bank.BasisPoints
	err := workflow.ExecuteActivity(ctx, activities.BonusRate, linked).Get(ctx, &bonus)
	return bonus, err
}

// announceCredit runs the one or two activities that follow a credit.
func announceCredit(ctx workflow.Context, account AccountInput, profile bank.Profile) error {
	var activities *Activities
	if profile.HasLinkedProducts {
		if err := workflow.ExecuteActivity(ctx, activities.UpdateLinkedProducts, account).Get(ctx, nil); err != nil {
			return err
		}
	}
	return workflow.ExecuteActivity(ctx, activities.SendStatement, account).Get(ctx, nil)
}
