package children

import (
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// AccountWorkflowID is the ID of the workflow for one account in one period.
func AccountWorkflowID(account AccountInput) string {
	return "interest/" + account.Period + "/" + account.AccountID
}

// InterestAccrualAccount works out one account's interest, pays it and returns
// it. It completes only if the account is paid.
func InterestAccrualAccount(ctx workflow.Context, account AccountInput) (bank.Cents, error) {
	var status Status
	err := workflow.SetQueryHandler(ctx, StatusQuery, func() (Status, error) { return status, nil })
	if err != nil {
		return 0, err
	}
	ctx = withActivityOptions(ctx, account.Limits)
	var activities *Activities

	var profile bank.Profile
	if err := workflow.ExecuteActivity(ctx, activities.LoadProfile, account).Get(ctx, &profile); err != nil {
		return 0, unlessCancelled(ctx, fmt.Errorf("load the profile: %w", err))
	}
	interest, err := workOutInterest(ctx, account, profile)
	if err != nil {
		return 0, unlessCancelled(ctx, fmt.Errorf("work out the interest: %w", err))
	}
	status.Interest = interest

	if profile.NeedsApproval {
		status.AwaitingApproval = true
		giveUpPlace(ctx, account.AccountID)
		err := awaitApproval(ctx)
		status.AwaitingApproval = false
		if err != nil {
			return 0, err
		}
		ctx = untilTheDeadline(ctx, account.Limits) // a new child would ask the person again
	}

	// A cancellation can arrive together with the last result, whose Get then succeeds.
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	// Money is about to move. From here the account is finished even if it is cancelled.
	cancellable := ctx
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	credit := CreditInput{Account: account, Amount: interest}
	if err := workflow.ExecuteActivity(ctx, activities.CreditInterest, credit).Get(ctx, nil); err != nil {
		return 0, unlessCancelled(cancellable, fmt.Errorf("credit the interest: %w", err))
	}

	err = announceCredit(ctx, account, profile)
	if reason, rejected := rejection(err); rejected {
		// Somebody must look at it, but it is paid, and must be counted as paid.
		failure := FailureInput{Account: account, Reason: "paid, but no statement was sent: " + reason}
		err = workflow.ExecuteActivity(ctx, activities.RecordFailure, failure).Get(ctx, nil)
	}
	if err != nil {
		return 0, fmt.Errorf("after the credit was paid: %w", err)
	}
	return interest, nil
}

// unlessCancelled puts a cancellation in place of trouble that may pass. The batch starts a
// failed child again, and must not do that to a cancelled one.
func unlessCancelled(ctx workflow.Context, err error) error {
	if _, rejected := rejection(err); !rejected && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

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

func announceCredit(ctx workflow.Context, account AccountInput, profile bank.Profile) error {
	var activities *Activities
	if profile.HasLinkedProducts {
		if err := workflow.ExecuteActivity(ctx, activities.UpdateLinkedProducts, account).Get(ctx, nil); err != nil {
			return err
		}
	}
	return workflow.ExecuteActivity(ctx, activities.SendStatement, account).Get(ctx, nil)
}

// withActivityOptions gives up after about 15 seconds of trouble. The parent then
// tries other accounts, and comes back to this one later.
func withActivityOptions(ctx workflow.Context, limits bank.Limits) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: limits.ForCall(),
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 5, NonRetryableErrorTypes: []string{"PanicError"}},
	})
}

// untilTheDeadline limits the retries by time, and not by a count.
func untilTheDeadline(ctx workflow.Context, limits bank.Limits) workflow.Context {
	ctx = workflow.WithScheduleToCloseTimeout(ctx, limits.ForAllAttempts())
	return workflow.WithRetryPolicy(ctx, temporal.RetryPolicy{MaximumInterval: 30 * time.Second, NonRetryableErrorTypes: []string{"PanicError"}})
}
