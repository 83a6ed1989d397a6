package children

import (
	"cmp"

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
	err := workflow.ExecuteActivity(ctx, activities.LoadProfile, account).Get(ctx, &profile)
	if err != nil {
		return 0, err
	}
	if account.Agreed != nil {
		status.Interest = *account.Agreed
	} else if status.Interest, err = workOutInterest(ctx, account, profile); err != nil {
		return 0, err
	}

	began := workflow.Now(ctx)
	if profile.NeedsApproval && account.Agreed == nil {
		status.AwaitingApproval = true
		tellParent(ctx, waitNotice{AccountID: account.AccountID, Waiting: true})
		err = awaitApproval(ctx)
		status.AwaitingApproval = false
		if err == nil {
			tellParent(ctx, waitNotice{AccountID: account.AccountID})
		}
	}
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return 0, err
	}

	payment := unfinishedPayment{Amount: status.Interest, Waited: workflow.Now(ctx).Sub(began)}
	if err := pay(ctx, account, profile, payment.Amount); err != nil {
		return 0, cmp.Or(ctx.Err(), temporal.NewApplicationErrorWithCause("the payment was not finished", paymentUnfinished, err, payment))
	}
	return status.Interest, nil
}

// pay credits an account and tells its customer.
func pay(ctx workflow.Context, account AccountInput, profile bank.Profile, amount bank.Cents) error {
	// A payment that has begun must get its statement, so a cancellation no longer stops it.
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	var activities *Activities
	credit := CreditInput{Account: account, Amount: amount}
	if err := workflow.ExecuteActivity(ctx, activities.CreditInterest, credit).Get(ctx, nil); err != nil {
		return err
	}
	err := announceCredit(ctx, account, profile)
	if reason, rejected := rejection(err); rejected {
		// The money has moved, so the account counts as paid. Somebody must still tell the customer.
		note := FailureInput{Account: account, Reason: "paid, but no statement was sent: " + reason}
		return workflow.ExecuteActivity(ctx, activities.RecordFailure, note).Get(ctx, nil)
	}
	return err
}

// withActivityOptions suits an activity that makes one call. It has no ScheduleToCloseTimeout,
// because time without a worker must not fail it.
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
