package postgres

import (
	"context"
	"strings"

	"temporallab/lab/bank"
)

// RecordFailure implements bank.Bank. The first record of a period stays.
func (b *Bank) RecordFailure(ctx context.Context, period string, failure bank.Failure) error {
	_, err := b.pool.Exec(ctx, `
		INSERT INTO failures (period, account_id, reason, outcome_unknown) VALUES ($1, $2, $3, $4)
		ON CONFLICT (period, account_id) DO NOTHING`,
		period, storable(failure.AccountID), storable(failure.Reason), failure.Unknown)
	return classify("record a failure", err)
}

// storable replaces the bytes that a TEXT column refuses. A reason can quote
// anything, and a failure that cannot be recorded stops the whole batch.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "?"), "?")
}
