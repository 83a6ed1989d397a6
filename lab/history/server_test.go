package history_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/history"
	_ "temporallab/lab/internal/server" // the built-in server
	"temporallab/lab/workflowtest"
)

const queue = "history"

func failsOnce(ctx context.Context) error {
	if activity.GetInfo(ctx).Attempt == 1 {
		return errors.New("once")
	}
	return nil
}

// family starts a child, which runs an activity, and then continues as new.
func family(ctx workflow.Context, role string) error {
	switch role {
	case "parent":
		workflow.GetVersion(ctx, "change", workflow.DefaultVersion, 1)
		if err := workflow.ExecuteChildWorkflow(ctx, family, "child").Get(ctx, nil); err != nil {
			return err
		}
		return workflow.NewContinueAsNewError(ctx, family, "next run")
	case "child":
		return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
			StartToCloseTimeout: time.Minute, RetryPolicy: &temporal.RetryPolicy{InitialInterval: time.Millisecond},
		}), failsOnce).Get(ctx, nil)
	}
	return nil
}

func TestRealHistories(t *testing.T) {
	c := workflowtest.NewServer(t).Client
	began, release := make(chan struct{}), make(chan struct{})
	begin := sync.OnceFunc(func() { close(began) })
	w := worker.New(c, queue, worker.Options{DeadlockDetectionTimeout: time.Minute})
	w.RegisterWorkflow(family)
	w.RegisterActivity(failsOnce)
	w.RegisterWorkflowWithOptions(func(ctx workflow.Context) error {
		workflow.NewTimer(ctx, time.Hour)
		ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{StartToCloseTimeout: time.Hour})
		return workflow.ExecuteLocalActivity(ctx, func() error { begin(); <-release; return nil }).Get(ctx, nil)
	}, workflow.RegisterOptions{Name: "slow"})
	require.NoError(t, w.Start())
	t.Cleanup(w.Stop)

	finish := func(t *testing.T, run client.WorkflowRun) []history.Run {
		first := run.GetRunID()
		require.NoError(t, run.Get(t.Context(), nil))
		runs, err := history.Fetch(t.Context(), c, run.GetID(), first)
		require.NoError(t, err)
		return runs
	}

	t.Run("children and continued runs are counted", func(t *testing.T) {
		run, err := c.SignalWithStartWorkflow(t.Context(), "family", "hello", nil, client.StartWorkflowOptions{TaskQueue: queue}, family, "parent")
		require.NoError(t, err)
		counts := history.Count(finish(t, run)...)
		require.Equal(t, 3, counts.Executions)
		const start, child, attempts, continued = 1, 2, 2, 1
		require.Equal(t, start+child+attempts+continued, counts.Actions)
	})

	t.Run("a timer and a signal hide no heartbeat", func(t *testing.T) {
		run, err := c.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{TaskQueue: queue, WorkflowTaskTimeout: time.Second}, "slow")
		require.NoError(t, err)
		<-began
		require.NoError(t, c.SignalWorkflow(t.Context(), run.GetID(), "", "hello", nil))
		events := c.GetWorkflowHistory(t.Context(), run.GetID(), "", true, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
		for completed := 0; completed < 2 && events.HasNext(); {
			event, err := events.Next()
			require.NoError(t, err)
			if event.GetEventType() == enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED {
				completed++
			}
		}
		close(release)

		slow := finish(t, run)[0]
		allButTheLast := len(slow.OfType(enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED)) - 1
		require.Equal(t, allButTheLast, history.Count(slow).WorkflowTaskHeartbeats, "%v", slow.Timeline())
	})
}
