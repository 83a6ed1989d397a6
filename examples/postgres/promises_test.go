package postgres_test

import (
	"fmt"
	"testing"

	"temporallab/examples/postgres/internal/pgtest"
	"temporallab/lab/bank"
	"temporallab/lab/bank/banktest"
)

func TestTheBankKeepsEveryPromise(t *testing.T) {
	server := pgtest.NewServer(t)
	banktest.TestBank(t, func(t *testing.T, accounts int) banktest.Fixture {
		db := newDatabase(t, server, accounts)
		return banktest.Fixture{
			Bank:     db.bank,
			Accounts: value[[]string](db, `SELECT array_agg(id::text) FROM accounts`),
			Received: func(id string) bank.Cents {
				return value[bank.Cents](db, `SELECT a.balance - c.balance
					FROM accounts a JOIN closing_balances c ON c.account_id = a.id WHERE a.id = $1`, id)
			},
			Failures: func(period, id string) int {
				return value[int](db, `SELECT count(*) FROM failures WHERE period = $1 AND account_id = $2`, period, id)
			},
			Freeze: func(id string) { db.exec(`UPDATE accounts SET status = 'frozen' WHERE id = $1`, id) },
			Close:  func(id string) { db.exec(`UPDATE accounts SET status = 'closed' WHERE id = $1`, id) },

			// This is the hardest outage: the bank can read its keys, and cannot pay.
			Outage: func() func() {
				db.setReadOnly(true)
				return func() { db.setReadOnly(false) }
			},
			Stall: func() func() {
				db.exec(`BEGIN; LOCK accounts, closing_balances, payments, failures`)
				return func() { db.exec(`ROLLBACK`) }
			},
		}
	})
}

func (db database) setReadOnly(readOnly bool) {
	db.exec(fmt.Sprintf(`ALTER DATABASE %s SET default_transaction_read_only = %t`, db.conn.Config().Database, readOnly))
	db.pool.Reset() // only new connections get the setting
}
