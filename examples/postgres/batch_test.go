package postgres_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"temporallab/examples/postgres"
	"temporallab/examples/postgres/internal/pgtest"
	"temporallab/lab/bank"
	"temporallab/lab/workflowtest"
	chunked "temporallab/solutions/lesson05-chunked"
)

// gates hold two credits at the worst moments for a crash, for as long as the
// test holds advisory lock 1. Account 40123 has written its key and not its
// balance. Account 40124 has sent its COMMIT and has not had the reply.
const gates = `
	CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS
		'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END';
	CREATE TRIGGER before_balance BEFORE UPDATE ON accounts
		FOR EACH ROW WHEN (NEW.id = 40123) EXECUTE FUNCTION wait_at_gate();
	CREATE CONSTRAINT TRIGGER in_commit AFTER UPDATE ON accounts INITIALLY DEFERRED
		FOR EACH ROW WHEN (NEW.id = 40124) EXECUTE FUNCTION wait_at_gate();
	SELECT pg_advisory_lock(1)`

func TestABatchPaysEachAccountOnceThoughItsWorkerIsKilled(t *testing.T) {
	program := workflowtest.NewProgram(t, func(connString string) workflowtest.Worker {
		b := postgres.New(newPool(t, connString))
		return workflowtest.Worker{
			TaskQueue: chunked.TaskQueue,
			Options:   chunked.WorkerOptions(),
			Register:  func(r worker.Registry) { chunked.Register(r, b) },
		}
	})
	server := workflowtest.NewServer(t)
	db := newDatabase(t, pgtest.NewServer(t), 100_000)
	db.exec(`UPDATE accounts SET status = 'frozen' WHERE id % 1000 = 7`)
	db.exec(`UPDATE accounts SET status = 'closed' WHERE id % 2000 = 9`)
	const open, frozen = 99_850, 100
	db.exec(gates)

	first := program.Start(server, db.connString)
	run, err := server.Client.ExecuteWorkflow(server.Context, client.StartWorkflowOptions{TaskQueue: chunked.TaskQueue},
		chunked.InterestAccrualBatchChunked, chunked.BatchInput{Period: period})
	require.NoError(t, err)
	var result bank.Result
	running, ended := context.WithCancelCause(server.Context)
	finished := make(chan error, 1)
	go func() {
		err := run.Get(server.Context, &result)
		ended(err)
		finished <- err
	}()

	db.await(running, `SELECT count(*) = 2 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted`)
	first.Kill()
	db.exec(`SELECT pg_advisory_unlock(1)`)
	db.exec(`SELECT FROM accounts WHERE id IN (40123, 40124) FOR SHARE`) // waits until both transactions end
	require.Equal(t, []int{40124}, value[[]int](db, `SELECT array_agg(account_id) FROM payments WHERE account_id IN (40123, 40124)`),
		"one credit is rolled back, and the other is paid with nobody to hear of it")

	program.Start(server, db.connString)
	require.NoError(t, <-finished)

	// SQL works out the interest again, without the Go code.
	db.exec(`CREATE TABLE audit AS
		SELECT a.id, a.status, a.balance - c.balance AS received, round(c.balance * c.rate / 120000.0) AS due,
			coalesce(p.payments, 0) AS payments, f.account_id IS NOT NULL AS failed
		FROM accounts a
		JOIN closing_balances c ON c.account_id = a.id
		LEFT JOIN (SELECT account_id, count(*) AS payments FROM payments GROUP BY 1) p ON p.account_id = a.id
		LEFT JOIN failures f ON f.account_id = a.id::text`)
	someAccounts := func(where string) []int {
		return value[[]int](db, `SELECT array(SELECT id FROM audit WHERE `+where+` ORDER BY id LIMIT 10)`)
	}
	assert.Empty(t, someAccounts(`status = 'open' AND (payments <> 1 OR received <> due)`), "not paid once, or not the right amount")
	assert.Empty(t, someAccounts(`status <> 'open' AND (payments <> 0 OR received <> 0)`), "paid, but frozen or closed")
	assert.Empty(t, someAccounts(`failed <> (status = 'frozen')`), "only the frozen accounts are recorded as failed, and all of them")

	assert.Equal(t, open, result.Credited)
	assert.Equal(t, frozen, result.Failed)
	assert.Equal(t, open+frozen, result.Total())
	assert.Equal(t, value[bank.Cents](db, `SELECT sum(amount)::bigint FROM payments`), result.Interest)
}

// await asks until a condition is true. PostgreSQL sends no notice of a wait for a lock.
func (db database) await(ctx context.Context, condition string) {
	db.t.Helper()
	for tick := time.Tick(50 * time.Millisecond); !value[bool](db, condition); {
		select {
		case <-tick:
		case <-ctx.Done():
			db.t.Fatalf("the batch ended (%v) before this was true: %s", context.Cause(ctx), condition)
		}
	}
}
