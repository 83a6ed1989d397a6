package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"temporallab/lab/bank"
)

// Credit implements bank.Bank. The key and the money are written in one
// transaction, so a crash at any moment leaves both or neither.
func (b *Bank) Credit(ctx context.Context, credit bank.Credit) error {
	id, ok := parseID(credit.AccountID)
	if !ok {
		return rejected(credit.AccountID, "is unknown")
	}
	err := pgx.BeginFunc(ctx, b.pool, func(tx pgx.Tx) error { // an error rolls it back
		// The lock keeps the status true until the commit. A repeat takes it too, so
		// it fails as a new payment does if the database is read-only or locked.
		var status string
		err := tx.QueryRow(ctx, `SELECT status FROM accounts WHERE id = $1 FOR NO KEY UPDATE`, id).Scan(&status)
		if errors.Is(err, pgx.ErrNoRows) {
			return rejected(credit.AccountID, "is unknown")
		}
		if err != nil {
			return err
		}

		// The unique index decides which call is the first with this key.
		inserted, err := tx.Exec(ctx, `
			INSERT INTO payments (idempotency_key, period, account_id, amount)
			VALUES (NULLIF($1, ''), $2, $3, $4)
			ON CONFLICT (idempotency_key) DO NOTHING`,
			credit.IdempotencyKey, credit.Period, id, credit.Amount)
		switch {
		case err != nil:
			return err
		case inserted.RowsAffected() == 0:
			return nil // it was paid before, whatever the status is now
		case status != "open":
			return rejected(credit.AccountID, "is "+status)
		}

		_, err = tx.Exec(ctx, `UPDATE accounts SET balance = balance + $2 WHERE id = $1`, id, credit.Amount)
		return err
	})
	return classify("credit", err)
}

// Paid implements bank.Bank. It does not look at the account, so a freeze cannot hide a payment.
func (b *Bank) Paid(ctx context.Context, idempotencyKey string) (bank.Cents, bool, error) {
	var amount bank.Cents
	err := b.pool.QueryRow(ctx, `SELECT amount FROM payments WHERE idempotency_key = $1`, idempotencyKey).Scan(&amount)
	if errors.Is(err, pgx.ErrNoRows) {
		return 0, false, nil
	}
	return amount, err == nil, classify("look up a payment", err)
}
