package chunked_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
	"temporallab/lab/workflowtest"
	chunked "temporallab/solutions/lesson05-chunked"
)

func TestEveryRunKeepsItsBudgetAndReplays(t *testing.T) {
	t.Parallel()
	const chunkSize, chunksPerRun, chunks = 10, 4, 8
	b := sim.NewBank(sim.Config{Accounts: chunks * chunkSize})
	w := workflowtest.Worker{
		TaskQueue: chunked.TaskQueue,
		Options:   chunked.WorkerOptions(),
		Register:  func(r worker.Registry) { chunked.Register(r, b) },
	}
	server := workflowtest.NewServer(t)
	server.StartWorker(w)

	input := chunked.BatchInput{Period: "2027-01", ChunkSize: chunkSize, ChunksPerRun: chunksPerRun}
	options := client.StartWorkflowOptions{TaskQueue: chunked.TaskQueue}
	run, err := server.Client.ExecuteWorkflow(server.Context, options, chunked.InterestAccrualBatchChunked, input)
	require.NoError(t, err)
	var result bank.Result
	require.NoError(t, run.Get(server.Context, &result))
	require.Equal(t, b.Accounts, result.Credited)

	// The last run does almost nothing, so a test of it alone would find almost nothing.
	histories := server.Histories(run.GetID())
	for _, history := range histories {
		require.NoError(t, workflowtest.Budget{Events: 5 + 12*chunksPerRun}.Check(history))
	}
	require.NoError(t, workflowtest.Budget{Events: 5*(chunks/chunksPerRun+1) + 12*chunks + 6}.Check(histories...))
	require.NoError(t, workflowtest.Replay(w, histories...))
}
