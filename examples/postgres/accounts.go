package postgres

import (
	"context"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5"

	"temporallab/lab/bank"
)

// ListAccounts implements bank.Bank. It lists frozen accounts too, so that a
// batch records them as failed and somebody looks at them.
func (b *Bank) ListAccounts(ctx context.Context, afterID string, limit int) ([]bank.Account, error) {
	after, ok := parseID(afterID)
	if afterID != "" && !ok {
		return nil, fmt.Errorf("list accounts: the cursor %q is not an account's ID", afterID)
	}
	// Unlike OFFSET, "id > $1" skips nothing when an earlier account is closed.
	// A plain "ORDER BY id" would sort by the selected text, with 10 before 9.
	rows, _ := b.pool.Query(ctx, `
		SELECT id::text, user_id::text, group_id::text FROM accounts
		WHERE id > $1 AND status <> 'closed'
		ORDER BY accounts.id LIMIT $2`, after, limit) // CollectRows returns its error
	accounts, err := pgx.CollectRows(rows, pgx.RowToStructByPos[bank.Account])
	return accounts, classify("list accounts", err)
}

// parseID accepts one spelling of each ID. The ID is part of the idempotency
// key, so "007" would pay account 7 a second time.
func parseID(text string) (id int64, ok bool) {
	id, err := strconv.ParseInt(text, 10, 64)
	return id, err == nil && strconv.FormatInt(id, 10) == text
}
