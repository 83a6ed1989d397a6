package chunked_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
	"temporallab/lab/workflowtest"
	pool "temporallab/solutions/lesson04-goroutine-batch"
	chunked "temporallab/solutions/lesson05-chunked"
)

func TestAKilledWorkerLosesNothingAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	// This function runs in each worker's process.
	program := workflowtest.NewProgram(t, func(bankAddress string) workflowtest.Worker {
		world, err := sim.Dial(bankAddress)
		require.NoError(t, err)
		return workflowtest.Worker{
			TaskQueue: chunked.TaskQueue,
			Options:   chunked.WorkerOptions(),
			Register:  func(r worker.Registry) { chunked.Register(r, world.Bank) },
		}
	})
	server := workflowtest.NewServer(t)

	// The bank stays in the test's process, so its ledger outlives the worker.
	b := sim.NewBank(sim.Config{Accounts: 20})
	listener, err := sim.Serve(sim.World{Bank: b}, 0)
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()

	b.Hold(3)
	first := program.Start(server, listener.Addr().String())
	input := chunked.BatchInput{Period: "2027-01", ChunkSize: b.Accounts}
	options := client.StartWorkflowOptions{TaskQueue: chunked.TaskQueue}
	run, err := server.Client.ExecuteWorkflow(server.Context, options, chunked.InterestAccrualBatchChunked, input)
	require.NoError(t, err)
	workflowtest.AwaitHeartbeat(server, run.GetID(), func(c pool.Checkpoint) bool { return c.Result.Credited == b.Accounts-1 })

	first.Kill()
	b.Release(3)
	program.Start(server, listener.Addr().String())

	var result bank.Result
	require.NoError(t, run.Get(server.Context, &result))
	ledger := b.Audit(input.Period)
	require.Empty(t, ledger.Lost, "accounts that were never paid")
	require.Empty(t, ledger.Repeated, "accounts that were done again")
	require.Equal(t, bank.Result{Credited: b.Accounts, Interest: ledger.Interest}, result)
}
