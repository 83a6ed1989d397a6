package postgres

import (
	"errors"
	"fmt"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"temporallab/lab/bank"
)

// rejected is for what is wrong with one account. No error of the database is a rejection.
func rejected(accountID, why string) error {
	return fmt.Errorf("%q %s: %w", accountID, why, bank.ErrRejected)
}

// classify marks the errors that a batch should wait for. It leaves the others,
// such as a missing table or a wrong password, to fail the batch early.
func classify(action string, err error) error {
	switch {
	case err == nil:
		return nil
	case mayPass(err):
		return fmt.Errorf("%s: %w: %w", action, bank.ErrUnavailable, err)
	}
	return fmt.Errorf("%s: %w", action, err)
}

func mayPass(err error) bool {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		// bank.Classify knows network errors, and contexts that have ended.
		return errors.Is(err, pgconn.ErrConnClosed) || errors.Is(bank.Classify(err), bank.ErrUnavailable)
	}
	switch code := answer.Code; code {
	case pgerrcode.ReadOnlySQLTransaction, // during a failover
		pgerrcode.LockNotAvailable,
		pgerrcode.IdleInTransactionSessionTimeout:
		return true
	default:
		return pgerrcode.IsConnectionException(code) ||
			pgerrcode.IsTransactionRollback(code) || // a deadlock, or a serialization failure
			pgerrcode.IsInsufficientResources(code) || // too many connections, or a full disk
			pgerrcode.IsOperatorIntervention(code) // a restart, or statement_timeout
	}
}
