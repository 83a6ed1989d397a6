package parallel_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
	"temporallab/lab/workflowtest"
	parallel "temporallab/solutions/lesson03-parallel-activities"
)

func TestABatchKeepsItsBudget(t *testing.T) {
	const accounts = 30
	b := sim.NewBank(sim.Config{Accounts: accounts})
	server := workflowtest.NewServer(t)
	server.StartWorker(workflowtest.Worker{
		TaskQueue: parallel.TaskQueue,
		Options:   parallel.WorkerOptions(),
		Register:  func(r worker.Registry) { parallel.Register(r, b) },
	})

	input := parallel.BatchInput{Period: "2027-01", Accounts: b.All()}
	options := client.StartWorkflowOptions{TaskQueue: parallel.TaskQueue}
	run, err := server.Client.ExecuteWorkflow(server.Context, options, parallel.InterestAccrualBatchParallelActivities, input)
	require.NoError(t, err)
	var result bank.Result
	require.NoError(t, run.Get(server.Context, &result))
	require.Equal(t, accounts, result.Credited, "a batch that does nothing keeps any budget")

	// Results can share a workflow task, so the count varies. This is the worst case.
	budget := workflowtest.Budget{Events: 6*accounts + 5, Bytes: 2000 * accounts}
	require.NoError(t, budget.Check(server.Histories(run.GetID())...))
}
