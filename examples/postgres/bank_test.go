package postgres_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/examples/postgres"
	"temporallab/examples/postgres/internal/pgtest"
	"temporallab/lab/bank"
)

func creditFor(id string) bank.Credit {
	return bank.Credit{IdempotencyKey: bank.CreditKey(period, id), Period: period, AccountID: id, Amount: 100}
}

// requireUnexpected asks for an error that a batch neither waits for nor blames on an account.
func requireUnexpected(t *testing.T, err error) {
	t.Helper()
	require.ErrorIs(t, bank.Classify(err), bank.ErrUnexpected)
}

// These are the cases that banktest cannot know about.
func TestTheBank(t *testing.T) {
	server := pgtest.NewServer(t)

	t.Run("lists and pays the largest ID", func(t *testing.T) {
		db := newDatabase(t, server, 1)
		largest := strconv.FormatInt(math.MaxInt64, 10)
		db.exec(`INSERT INTO accounts VALUES ($1, 2, 3, 'open', 0)`, largest)
		page, err := db.bank.ListAccounts(t.Context(), "1", 10)
		require.NoError(t, err)
		require.Equal(t, []bank.Account{{ID: largest, UserID: "2", AccountGroupID: "3"}}, page)
		require.NoError(t, db.bank.Credit(t.Context(), creditFor(largest)))
		require.Equal(t, 100, value[int](db, `SELECT balance FROM accounts WHERE id = $1`, largest))
	})

	t.Run("rejects an unknown ID, and another spelling of a known one", func(t *testing.T) {
		db := newDatabase(t, server, 7)
		for _, id := range []string{"8", "007", "+7", "", "9223372036854775808"} {
			_, err := db.bank.InterestDue(t.Context(), period, id)
			require.ErrorIs(t, err, bank.ErrRejected, id)
			require.ErrorIs(t, db.bank.Credit(t.Context(), creditFor(id)), bank.ErrRejected, id)
		}
	})

	t.Run("keeps the first reason, whatever bytes it has", func(t *testing.T) {
		db := newDatabase(t, server, 1)
		require.NoError(t, db.bank.RecordFailure(t.Context(), period, bank.Failure{AccountID: "1", Reason: "a\x00b\xff", Unknown: true}))
		require.NoError(t, db.bank.RecordFailure(t.Context(), period, bank.Failure{AccountID: "1", Reason: "later"}))
		require.Equal(t, "a?b?", value[string](db, `SELECT reason FROM failures WHERE outcome_unknown`))
	})

	t.Run("does not hide a mistake that waiting cannot fix", func(t *testing.T) {
		db := newDatabase(t, server, 1)
		_, err := db.bank.InterestDue(t.Context(), "2099-01", "1")
		requireUnexpected(t, err)
		_, err = db.bank.ListAccounts(t.Context(), "acct-1", 10)
		requireUnexpected(t, err)
		requireUnexpected(t, postgres.New(newPool(t, db.connString+" user=misspelt")).Credit(t.Context(), creditFor("1")))
		db.exec(`DROP TABLE payments`)
		requireUnexpected(t, db.bank.Credit(t.Context(), creditFor("1")))
	})

	t.Run("is unavailable, also for a repeat, while a table is locked", func(t *testing.T) {
		db := newDatabase(t, server, 1)
		require.NoError(t, db.bank.Credit(t.Context(), creditFor("1")))
		db.exec(`BEGIN; LOCK accounts IN EXCLUSIVE MODE`)
		for _, setting := range []string{" lock_timeout=50", " statement_timeout=50"} {
			impatient := postgres.New(newPool(t, db.connString+setting))
			require.ErrorIs(t, impatient.Credit(t.Context(), creditFor("1")), bank.ErrUnavailable, setting)
		}
	})

	t.Run("is unavailable when it has too many connections", func(t *testing.T) {
		db := newDatabase(t, server, 1)
		db.exec(`CREATE ROLE throttled LOGIN CONNECTION LIMIT 0`)
		throttled := postgres.New(newPool(t, db.connString+" user=throttled"))
		require.ErrorIs(t, throttled.Credit(t.Context(), creditFor("1")), bank.ErrUnavailable)
	})
}

func TestAKeySurvivesACrashOfTheDatabase(t *testing.T) {
	server := pgtest.NewServer(t)
	db := newDatabase(t, server, 1)
	require.NoError(t, db.bank.Credit(t.Context(), creditFor("1")))

	server.Stop()
	require.ErrorIs(t, db.bank.Credit(t.Context(), creditFor("1")), bank.ErrUnavailable, "on the old connection")
	require.ErrorIs(t, db.bank.Credit(t.Context(), creditFor("1")), bank.ErrUnavailable, "on a new connection")

	server.Start()
	amount, paid, err := db.bank.Paid(t.Context(), creditFor("1").IdempotencyKey)
	require.NoError(t, err)
	require.True(t, paid)
	require.EqualValues(t, 100, amount)
}
