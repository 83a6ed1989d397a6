package children

import (
	"context"
	"fmt"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"

	"temporallab/lab/bank"
)

// Activities are the bank's operations, one activity each.
type Activities struct {
	Bank bank.Operations
}

// AccountInput names one account in one period.
type AccountInput struct {
	Period    string
	AccountID string
	bank.Limits

	// Agreed is the amount that an earlier child began to pay. It needs no second approval.
	Agreed *bank.Cents `json:",omitempty"`
}

// LoadProfile says whether an account has linked products, and whether it needs approval.
func (a *Activities) LoadProfile(ctx context.Context, in AccountInput) (bank.Profile, error) {
	defer bank.ShortenPanic()
	profile, err := a.Bank.LoadProfile(ctx, in.Period, in.AccountID)
	return profile, classify(err)
}

// Balance returns the balance that earns interest.
func (a *Activities) Balance(ctx context.Context, in AccountInput) (bank.Cents, error) {
	defer bank.ShortenPanic()
	balance, err := a.Bank.Balance(ctx, in.Period, in.AccountID)
	return balance, classify(err)
}

// Rate returns an account's rate, without any bonus.
func (a *Activities) Rate(ctx context.Context, in AccountInput) (bank.BasisPoints, error) {
	defer bank.ShortenPanic()
	rate, err := a.Bank.Rate(ctx, in.Period, in.AccountID)
	return rate, classify(err)
}

// LinkedProducts names an account's linked products.
func (a *Activities) LinkedProducts(ctx context.Context, in AccountInput) ([]string, error) {
	defer bank.ShortenPanic()
	products, err := a.Bank.LinkedProducts(ctx, in.Period, in.AccountID)
	return products, classify(err)
}

// ProductInput names one of an account's linked products.
type ProductInput struct {
	Account AccountInput
	Product string
}

// ProductBalance returns the balance of one linked product.
func (a *Activities) ProductBalance(ctx context.Context, in ProductInput) (bank.Cents, error) {
	defer bank.ShortenPanic()
	balance, err := a.Bank.ProductBalance(ctx, in.Account.Period, in.Account.AccountID, in.Product)
	return balance, classify(err)
}

// BonusInput is an account, and the sum of its linked products' balances.
type BonusInput struct {
	Account       AccountInput
	LinkedBalance bank.Cents
}

// BonusRate returns what linked products add to an account's rate.
func (a *Activities) BonusRate(ctx context.Context, in BonusInput) (bank.BasisPoints, error) {
	defer bank.ShortenPanic()
	bonus, err := a.Bank.BonusRate(ctx, in.Account.Period, in.Account.AccountID, in.LinkedBalance)
	return bonus, classify(err)
}

// InterestInput is a balance and its rate, bonus included.
type InterestInput struct {
	Balance bank.Cents
	Rate    bank.BasisPoints
}

// CalculateInterest works out the interest. It is an activity so that its numbers are in the
// history.
func (a *Activities) CalculateInterest(_ context.Context, in InterestInput) (bank.Cents, error) {
	return bank.MonthlyInterest(in.Balance, in.Rate), nil
}

// UpdateLinkedProducts tells an account's linked products that its interest was paid.
func (a *Activities) UpdateLinkedProducts(ctx context.Context, in AccountInput) error {
	defer bank.ShortenPanic()
	return classify(a.Bank.UpdateLinkedProducts(ctx, in.Period, in.AccountID))
}

// SendStatement tells the customer that the interest was paid.
func (a *Activities) SendStatement(ctx context.Context, in AccountInput) error {
	defer bank.ShortenPanic()
	return classify(a.Bank.SendStatement(ctx, in.Period, in.AccountID))
}

// FailureInput is an account, and what is wrong with it.
type FailureInput struct {
	Account AccountInput
	Reason  string
}

// RecordFailure records an account as failed at the bank, so that somebody can look at it.
func (a *Activities) RecordFailure(ctx context.Context, in FailureInput) error {
	defer bank.ShortenPanic()
	return bank.Classify(a.Bank.RecordFailure(ctx, in.Account.Period, bank.Failure{AccountID: in.Account.AccountID, Reason: in.Reason}))
}

// HasCompleted reports whether the latest workflow with an ID ended in success. While that
// workflow is running, HasCompleted returns an error, so Temporal tries it again. It is an
// activity because workflow code cannot use a client.
func (a *Activities) HasCompleted(ctx context.Context, workflowID string) (bool, error) {
	description, err := activity.GetClient(ctx).DescribeWorkflow(ctx, workflowID, "")
	if err != nil {
		return false, err
	}
	if description.Status == enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return false, fmt.Errorf("somebody else started %s, and it is still running", workflowID)
	}
	return description.Status == enumspb.WORKFLOW_EXECUTION_STATUS_COMPLETED, nil
}
