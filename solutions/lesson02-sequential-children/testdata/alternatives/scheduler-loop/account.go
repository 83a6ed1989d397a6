package children

import (
	"cmp"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

const callAttempts = 5

// activities only names the methods. The worker has the real value.
var activities *Activities

// AccountWorkflowID is the ID of the workflow for one account in one period.
func AccountWorkflowID(account AccountInput) string {
	return "interest/" + account.Period + "/" + account.AccountID
}

// InterestAccrualAccount works out one account's interest, pays it and returns
// it. It completes only if the account is paid.
func InterestAccrualAccount(ctx workflow.Context, account AccountInput) (bank.Cents, error) {
	var status Status
	if err := workflow.SetQueryHandler(ctx, StatusQuery, func() (Status, error) { return status, nil }); err != nil {
		return 0, err
	}
	ctx = withAttempts(ctx, account.ForCall(), callAttempts)

	profile, err := call[bank.Profile](ctx, activities.LoadProfile, account)
	if err != nil {
		return 0, err
	}
	if status.Interest, err = workOutInterest(ctx, account, profile); err != nil {
		return 0, err
	}
	// An earlier approval holds only for the amount that the person saw.
	approved := account.Approved != nil && *account.Approved == status.Interest
	if profile.NeedsApproval && !approved {
		if err := awaitApproval(ctx, account.AccountID, &status); err != nil {
			return 0, err
		}
	}

	// No payment begins after a cancellation, and one that has begun gets its statement.
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	paying, _ := workflow.NewDisconnectedContext(ctx)
	if err := do(paying, activities.CreditInterest, CreditInput{Account: account, Amount: status.Interest}); err != nil {
		return 0, cmp.Or(ctx.Err(), err)
	}
	if err := announceCredit(paying, account, profile); err != nil {
		return 0, err
	}
	return status.Interest, nil
}

func workOutInterest(ctx workflow.Context, account AccountInput, profile bank.Profile) (bank.Cents, error) {
	balance, err := call[bank.Cents](ctx, activities.Balance, account)
	if err != nil {
		return 0, err
	}
	rate, err := call[bank.BasisPoints](ctx, activities.Rate, account)
	if err != nil {
		return 0, err
	}
	if profile.HasLinkedProducts {
		bonus, err := workOutBonus(ctx, account)
		if err != nil {
			return 0, err
		}
		rate += bonus
	}
	return call[bank.Cents](ctx, activities.CalculateInterest, InterestInput{Balance: balance, Rate: rate})
}

func workOutBonus(ctx workflow.Context, account AccountInput) (bank.BasisPoints, error) {
	products, err := call[[]string](ctx, activities.LinkedProducts, account)
	if err != nil {
		return 0, err
	}
	var sum bank.Cents
	for _, product := range products {
		balance, err := call[bank.Cents](ctx, activities.ProductBalance, ProductInput{Account: account, Product: product})
		if err != nil {
			return 0, err
		}
		sum += balance
	}
	return call[bank.BasisPoints](ctx, activities.BonusRate, BonusInput{Account: account, LinkedBalance: sum})
}

// announceCredit records a rejection and does not return it, because the account is paid.
func announceCredit(ctx workflow.Context, account AccountInput, profile bank.Profile) (err error) {
	if profile.HasLinkedProducts {
		err = do(ctx, activities.UpdateLinkedProducts, account)
	}
	if err == nil {
		err = do(ctx, activities.SendStatement, account)
	}
	if reason, rejected := messageOf(err, AccountRejected); rejected {
		reason = fmt.Sprintf("paid, but no statement was sent: %s", reason)
		return do(ctx, activities.RecordFailure, FailureInput{Account: account, Reason: reason})
	}
	return err
}

func withAttempts(ctx workflow.Context, timeout time.Duration, attempts int32) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: timeout,
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: attempts},
	})
}

// call runs an activity and returns its result.
func call[T any](ctx workflow.Context, activity, input any) (result T, err error) {
	err = workflow.ExecuteActivity(ctx, activity, input).Get(ctx, &result)
	return result, err
}

// do runs an activity that has no result.
func do(ctx workflow.Context, activity, input any) error {
	return workflow.ExecuteActivity(ctx, activity, input).Get(ctx, nil)
}
