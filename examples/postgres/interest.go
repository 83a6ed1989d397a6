package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"temporallab/lab/bank"
)

// InterestDue implements bank.Bank. It reads the period's closing balance,
// because today's balance changes as soon as the interest is paid.
func (b *Bank) InterestDue(ctx context.Context, period, accountID string) (bank.Cents, error) {
	id, ok := parseID(accountID)
	if !ok {
		return 0, rejected(accountID, "is unknown")
	}
	var balance bank.Cents
	var rate bank.BasisPoints
	err := b.pool.QueryRow(ctx, `SELECT balance, rate FROM closing_balances WHERE period = $1 AND account_id = $2`,
		period, id).Scan(&balance, &rate)
	if errors.Is(err, pgx.ErrNoRows) {
		err = b.whyNoBalance(ctx, period, accountID)
	}
	if err != nil {
		return 0, classify("work out interest", err)
	}
	return bank.MonthlyInterest(balance, rate), nil
}

// whyNoBalance blames the account only if others have a balance. A batch for the
// wrong period must fail, and not record every account of the bank as failed.
func (b *Bank) whyNoBalance(ctx context.Context, period, accountID string) error {
	var ended bool
	err := b.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM closing_balances WHERE period = $1)`, period).Scan(&ended)
	if err != nil {
		return err
	}
	if !ended {
		return fmt.Errorf("the period %q has no closing balances", period)
	}
	return rejected(accountID, "has no closing balance for "+period)
}
