package checkout_test

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/sim"
	"temporallab/lab/workflowtest"
	checkout "temporallab/solutions/lesson01-local-activities"
)

// Executions that began before a deployment must go on after it.
func TestARecordedHistoryStillReplays(t *testing.T) {
	replayer := worker.NewWorkflowReplayer()
	replayer.RegisterWorkflow(checkout.AddressWorkflow)

	quiet := slog.New(slog.DiscardHandler)
	require.NoError(t, replayer.ReplayWorkflowHistoryFromJSONFile(quiet, "testdata/address-before.json"))
}

// An old history never takes the new branch, so only a new one can test that.
func TestANewHistoryReplays(t *testing.T) {
	w := workflowtest.Worker{
		TaskQueue: checkout.TaskQueue,
		Register:  func(r worker.Registry) { checkout.Register(r, &sim.Payments{}) },
	}
	server := workflowtest.NewServer(t)
	server.StartWorker(w)

	options := client.StartWorkflowOptions{TaskQueue: checkout.TaskQueue}
	run, err := server.Client.ExecuteWorkflow(server.Context, options, checkout.AddressWorkflow, "sw1a 1aa")
	require.NoError(t, err)
	require.NoError(t, run.Get(server.Context, nil))

	require.NoError(t, workflowtest.Replay(w, server.Histories(run.GetID())...))
}
