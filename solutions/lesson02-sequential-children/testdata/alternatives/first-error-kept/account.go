package children

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
)

// AccountWorkflowID is the ID of the workflow for one account in one period.
func AccountWorkflowID(account AccountInput) string {
	return account.AccountID + "@" + account.Period
}

// accrual keeps its first error, and after that runs nothing more.
type accrual struct {
	ctx workflow.Context
	err error
}

func (a *accrual) run(activity string, input, result any) {
	if a.err == nil {
		a.err = workflow.ExecuteActivity(a.ctx, activity, input).Get(a.ctx, result)
	}
}

// InterestAccrualAccount has one error check, at its end. It reads the linked products first.
func InterestAccrualAccount(ctx workflow.Context, account AccountInput) (bank.Cents, error) {
	var status Status
	a := accrual{ctx: withActivityOptions(ctx, account.Limits)}
	a.err = workflow.SetQueryHandler(ctx, StatusQuery, func() (Status, error) { return status, nil })

	var profile bank.Profile
	var bonus, rate bank.BasisPoints
	var balance bank.Cents
	a.run("LoadProfile", account, &profile)
	if profile.HasLinkedProducts {
		var products []string
		linked := BonusInput{Account: account}
		a.run("LinkedProducts", account, &products)
		for _, product := range products {
			a.run("ProductBalance", ProductInput{Account: account, Product: product}, &balance)
			linked.LinkedBalance += balance
		}
		a.run("BonusRate", linked, &bonus)
	}
	a.run("Rate", account, &rate)
	a.run("Balance", account, &balance)
	a.run("CalculateInterest", InterestInput{Balance: balance, Rate: rate + bonus}, &status.Interest)
	if a.err == nil && profile.NeedsApproval {
		status.AwaitingApproval = true
		giveUpPlace(ctx, account.AccountID)
		a.err = awaitApproval(ctx)
		a.ctx = untilTheDeadline(a.ctx, account.Limits)
		status.AwaitingApproval = false
	}

	if a.err == nil {
		a.err = a.ctx.Err()
	}
	a.ctx, _ = workflow.NewDisconnectedContext(a.ctx)
	a.run("CreditInterest", CreditInput{Account: account, Amount: status.Interest}, nil)
	paid := a.err == nil
	if !paid && ctx.Err() != nil {
		return 0, ctx.Err()
	}
	a.run("SendStatement", account, nil)
	if profile.HasLinkedProducts {
		a.run("UpdateLinkedProducts", account, nil)
	}

	if reason, rejected := rejection(a.err); rejected && paid {
		a.err = nil
		a.run("RecordFailure", FailureInput{Account: account, Reason: "paid, and then: " + reason}, nil)
	}
	return status.Interest, a.err
}

func withActivityOptions(ctx workflow.Context, limits bank.Limits) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: limits.ForCall(),
		RetryPolicy:         &temporal.RetryPolicy{MaximumAttempts: 4, InitialInterval: 3 * time.Second},
	})
}

func untilTheDeadline(ctx workflow.Context, limits bank.Limits) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{ScheduleToCloseTimeout: limits.ForAllAttempts()})
}
