package bank

import "context"

// BasisPoints is a yearly rate in hundredths of a percent.
type BasisPoints int

// Profile is what the bank knows of an account before any sum is done.
type Profile struct {
	HasLinkedProducts bool
	NeedsApproval     bool // a person must approve the credit first
}

// Operations is the bank one operation at a time, as a child workflow calls it.
// InterestDue does the same reading and arithmetic in a single call.
type Operations interface {
	Bank

	// Every account needs these four, MonthlyInterest and Credit: six operations.
	LoadProfile(ctx context.Context, period, accountID string) (Profile, error)
	Balance(ctx context.Context, period, accountID string) (Cents, error)
	Rate(ctx context.Context, period, accountID string) (BasisPoints, error)
	SendStatement(ctx context.Context, period, accountID string) error

	// An account with linked products needs these too. It has one to four
	// products, and a ProductBalance call for each: 10 to 13 operations in all.
	LinkedProducts(ctx context.Context, period, accountID string) ([]string, error)
	ProductBalance(ctx context.Context, period, accountID, product string) (Cents, error)
	BonusRate(ctx context.Context, period, accountID string, linkedBalance Cents) (BasisPoints, error)
	UpdateLinkedProducts(ctx context.Context, period, accountID string) error
}

// MonthlyInterest is a month's interest on a balance, rounded half up. The
// rate of an account with linked products is its Rate plus its BonusRate.
func MonthlyInterest(balance Cents, rate BasisPoints) Cents {
	const divisor = 12 * 10_000
	return (balance*Cents(rate) + divisor/2) / divisor
}
