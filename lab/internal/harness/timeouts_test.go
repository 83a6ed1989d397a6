package harness_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	taskqueuepb "go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/internal/harness"
	_ "temporallab/lab/internal/server" // the built-in server
	"temporallab/lab/workflowtest"
)

const (
	namespace = client.DefaultNamespace
	dead      = "worker-42"
	alive     = "worker-421" // it starts as the dead one does
)

// job runs one activity, from depth levels of children down.
func job(ctx workflow.Context, queue string, depth int, heartbeatTimeout, backoff time.Duration) error {
	if depth > 0 {
		return workflow.ExecuteChildWorkflow(ctx, job, queue, depth-1, heartbeatTimeout, backoff).Get(ctx, nil)
	}
	return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue:           queue,
		StartToCloseTimeout: time.Hour,
		HeartbeatTimeout:    heartbeatTimeout,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: backoff, MaximumAttempts: 2},
	}), "Work").Get(ctx, nil)
}

// The test is the activity's worker, so that it can fall silent as a dead one does.
func TestSkipTimeoutsActsAsAHeartbeatTimeoutDoes(t *testing.T) {
	c := workflowtest.NewServer(t).Client
	w := worker.New(c, "jobs", worker.Options{LocalActivityWorkerOnly: true})
	w.RegisterWorkflow(job)
	require.NoError(t, w.Start())
	t.Cleanup(w.Stop)

	for name, test := range map[string]struct {
		skip                      bool
		depth                     int
		heartbeatTimeout, backoff time.Duration
	}{
		"the real timeout":   {false, 0, 3 * time.Second, time.Millisecond},
		"skipped":            {true, 0, time.Hour, time.Hour},
		"skipped in a child": {true, 2, time.Hour, time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var sweeping sync.WaitGroup
			defer sweeping.Wait()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			take := func(identity string) *workflowservice.PollActivityTaskQueueResponse {
				task, err := c.WorkflowService().PollActivityTaskQueue(ctx, &workflowservice.PollActivityTaskQueueRequest{
					Namespace: namespace, TaskQueue: &taskqueuepb.TaskQueue{Name: name}, Identity: identity,
				})
				require.NoError(t, err)
				return task
			}
			run, err := c.ExecuteWorkflow(ctx, client.StartWorkflowOptions{TaskQueue: "jobs"}, job, name, test.depth, test.heartbeatTimeout, test.backoff)
			require.NoError(t, err)

			details, err := converter.GetDefaultDataConverter().ToPayloads("acct-0000007")
			require.NoError(t, err)
			_, err = c.WorkflowService().RecordActivityTaskHeartbeat(ctx, &workflowservice.RecordActivityTaskHeartbeatRequest{
				Namespace: namespace, TaskToken: take(dead).GetTaskToken(), Details: details, Identity: dead,
			})
			require.NoError(t, err)
			var sweeps atomic.Int32
			if test.skip {
				sweeping.Go(func() {
					harness.SkipTimeouts(ctx, c, namespace, dead, func() []string { sweeps.Add(1); return []string{run.GetID()} })
				})
			}

			retry := take(alive)
			require.EqualValues(t, 2, retry.GetAttempt())
			var checkpoint string
			require.NoError(t, converter.GetDefaultDataConverter().FromPayloads(retry.GetHeartbeatDetails(), &checkpoint))
			require.Equal(t, "acct-0000007", checkpoint)

			if test.skip {
				// A sweep leaves the living worker's attempt, which is the last, alone.
				before := sweeps.Load()
				require.Eventually(t, func() bool { return sweeps.Load() >= before+2 }, time.Minute, time.Millisecond)
				require.NoError(t, c.CompleteActivity(ctx, retry.GetTaskToken(), nil, nil))
				require.NoError(t, run.Get(ctx, nil))
			}
		})
	}
}
