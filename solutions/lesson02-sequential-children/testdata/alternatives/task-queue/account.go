package children

import (
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// AccountWorkflowID is the ID of the workflow for one account in one period.
func AccountWorkflowID(account AccountInput) string {
	return "interest/" + account.Period + "/" + account.AccountID
}

// InterestAccrualAccount works out one account's interest, pays it and returns the amount. The
// workflow completes only if the account is paid.
func InterestAccrualAccount(ctx workflow.Context, account AccountInput) (bank.Cents, error) {
	var status Status
	if err := workflow.SetQueryHandler(ctx, StatusQuery, func() (Status, error) { return status, nil }); err != nil {
		return 0, err
	}
	ctx = withActivityOptions(ctx, account.Limits)
	var activities *Activities
	var profile bank.Profile
	if err := workflow.ExecuteActivity(ctx, activities.LoadProfile, account).Get(ctx, &profile); err != nil {
		return 0, err
	}
	if account.Decided != nil {
		status.Interest = *account.Decided
	} else if err := decide(ctx, account, profile, &status); err != nil {
		return 0, err
	}
	if err := pay(ctx, account, profile, status.Interest); err != nil {
		return 0, withDecidedAmount(ctx, err, status.Interest)
	}
	return status.Interest, nil
}

// decide puts the interest into status, and gets it approved if the profile needs that.
func decide(ctx workflow.Context, account AccountInput, profile bank.Profile, status *Status) (err error) {
	status.Interest, err = workOutInterest(ctx, account, profile)
	if err != nil || !profile.NeedsApproval {
		return err
	}
	return awaitApproval(ctx, account, status)
}

// pay credits the interest, and announces the credit.
func pay(ctx workflow.Context, account AccountInput, profile bank.Profile, interest bank.Cents) error {
	// A cancellation may arrive together with the last result, and then Get does not report it.
	if err := ctx.Err(); err != nil {
		return err
	}
	// From here on, a cancellation must not separate the credit from its statement.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	var activities *Activities
	credit := CreditInput{Account: account, Amount: interest}
	if err := workflow.ExecuteActivity(ctx, activities.CreditInterest, credit).Get(ctx, nil); err != nil {
		return err
	}
	err := announceCredit(ctx, account, profile)
	if reason, rejected := rejection(err); rejected {
		// The money is paid, so the workflow must complete. But somebody must send the statement.
		note := FailureInput{Account: account, Reason: "paid, but no statement was sent: " + reason}
		return workflow.ExecuteActivity(ctx, activities.RecordFailure, note).Get(ctx, nil)
	}
	return err
}

// withActivityOptions allows only a few attempts. Longer trouble is for the parent to judge.
func withActivityOptions(ctx workflow.Context, limits bank.Limits) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: limits.ForCall(),
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 5},
	})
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
