package chunked_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/coursetest"
	"temporallab/lab/sim"
	"temporallab/lab/workflowtest"
	chunked "temporallab/solutions/lesson05-chunked"
)

func TestSolution(t *testing.T) { coursetest.Solution(t) }

// The temporal CLI can send a signal with no payload at all. testsuite cannot, so no step does.
func TestAMistypedSignalAndAnEmptyOneDoNotResume(t *testing.T) {
	const id = "paused"
	server := workflowtest.NewServer(t)
	ctx, c := server.Context, server.Client
	run, err := c.ExecuteWorkflow(ctx, client.StartWorkflowOptions{ID: id, TaskQueue: chunked.TaskQueue},
		chunked.InterestAccrualBatchChunked, chunked.BatchInput{Period: "2027-01", Paused: true})
	require.NoError(t, err)
	require.NoError(t, c.SignalWorkflow(ctx, id, "", chunked.PauseSignal, "true"))
	_, err = c.WorkflowService().SignalWorkflowExecution(ctx, &workflowservice.SignalWorkflowExecutionRequest{
		Namespace: client.DefaultNamespace, WorkflowExecution: &commonpb.WorkflowExecution{WorkflowId: id}, SignalName: chunked.PauseSignal,
	})
	require.NoError(t, err)

	// Both signals are waiting when the worker starts.
	b := sim.NewBank(sim.Config{Accounts: 1})
	server.StartWorker(workflowtest.Worker{TaskQueue: chunked.TaskQueue, Register: func(r worker.Registry) { chunked.Register(r, b) }})
	answer, err := c.QueryWorkflow(ctx, id, "", chunked.ProgressQuery)
	require.NoError(t, err)
	var progress chunked.Progress
	require.NoError(t, answer.Get(&progress))
	require.True(t, progress.Paused)

	require.NoError(t, c.CancelWorkflow(ctx, id, ""))
	require.True(t, temporal.IsCanceledError(run.Get(ctx, nil)))
	require.Zero(t, b.Calls())
}
