package postgres_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"temporallab/examples/postgres"
	"temporallab/examples/postgres/internal/pgtest"
	"temporallab/lab/bank/banktest"
)

const period = banktest.Period

// database is a bank, and a connection of the test's own with which to look into it.
type database struct {
	t          *testing.T
	connString string
	conn       *pgx.Conn
	pool       *pgxpool.Pool
	bank       *postgres.Bank
}

// newDatabase has open accounts with IDs from 1, at the end of the period.
func newDatabase(t *testing.T, server *pgtest.Server, accounts int) database {
	db := database{t: t, connString: server.NewDatabase(t)}
	db.pool = newPool(t, db.connString)
	db.bank = postgres.New(db.pool)
	var err error
	db.conn, err = pgx.Connect(t.Context(), db.connString)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.conn.Close(context.Background()) })

	db.exec(postgres.Schema)
	db.exec(`INSERT INTO accounts (id, user_id, group_id, balance)
		SELECT n, n + 1000, n % 10, 10000 + n * 7919 % 5000000 FROM generate_series(1, $1::bigint) n`, accounts)
	db.exec(`INSERT INTO closing_balances SELECT $1, id, balance, 100 + id % 300 FROM accounts`, period)
	db.exec(`ANALYZE accounts, closing_balances`)
	return db
}

func newPool(t *testing.T, connString string) *pgxpool.Pool {
	pool, err := pgxpool.New(t.Context(), connString+" pool_max_conns=8")
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return pool
}

func (db database) exec(sql string, args ...any) {
	db.t.Helper()
	_, err := db.conn.Exec(db.t.Context(), sql, args...)
	require.NoError(db.t, err)
}

// value runs a query whose answer is one value.
func value[T any](db database, sql string, args ...any) (v T) {
	db.t.Helper()
	require.NoError(db.t, db.conn.QueryRow(db.t.Context(), sql, args...).Scan(&v))
	return v
}
