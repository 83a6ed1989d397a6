package harness

import (
	"context"
	"os"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	enumspb "go.temporal.io/api/enums/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
)

// TuneForTests shortens the waits that a test has no time for, and turns a
// hang into a failure. Limits and timeouts stay as they are.
func TuneForTests(options worker.Options) worker.Options {
	options.WorkflowPanicPolicy = worker.FailWorkflow // by default the task is retried for ever
	options.MaxHeartbeatThrottleInterval = 20 * time.Millisecond
	if os.Getenv("TEMPORAL_DEBUG") == "" { // with it, the SDK turns the detector off
		options.DeadlockDetectionTimeout = 5 * time.Second // a busy laptop can exceed the default 1 s
	}
	return options
}

// Timeouts for a worker that a test will kill. Only they free a workflow task
// that the dead worker holds, or that waits in its sticky queue.
const (
	KillTaskTimeout   = time.Second
	KillStickyTimeout = 100 * time.Millisecond
)

// WorkerKilled is the type of the error with which SkipTimeouts fails an attempt.
const WorkerKilled = "WorkerKilled"

// retryAfterKill replaces the retry policy's wait.
const retryAfterKill = 10 * time.Millisecond

// SkipTimeouts fails every activity attempt that a dead worker holds, in some
// workflows and their children, until ctx is done. identity is the dead
// worker's, and must be no other's.
//
// A server cannot see a worker die. It waits for each activity's heartbeat or
// start-to-close timeout, which can take minutes, and then retries. Reporting
// the attempt as failed has nearly the same effect at once: it uses up an
// attempt, and the retry gets the last heartbeat that arrived.
func SkipTimeouts(ctx context.Context, c client.Client, namespace, identity string, workflowIDs func() []string) {
	// It goes on looking, because the server may yet hand a task to one of the
	// dead worker's open polls. So whatever an error hides is found next time.
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		for _, id := range workflowIDs() {
			activities, _, _ := PendingActivities(ctx, c, id)
			for _, a := range activities {
				if a.GetState() != enumspb.PENDING_ACTIVITY_STATE_SCHEDULED && a.GetLastWorkerIdentity() == identity {
					failAttempt(ctx, c, namespace, a)
				}
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func failAttempt(ctx context.Context, c client.Client, namespace string, a PendingActivity) {
	// The next workflow task would otherwise be offered to the dead worker first.
	_, _ = c.WorkflowService().ResetStickyTaskQueue(ctx,
		&workflowservice.ResetStickyTaskQueueRequest{Namespace: namespace, Execution: a.Execution})
	_ = c.CompleteActivityByID(ctx, namespace, a.Execution.GetWorkflowId(), a.Execution.GetRunId(), a.GetActivityId(),
		nil, temporal.NewApplicationErrorWithOptions("its worker was killed", WorkerKilled, temporal.ApplicationErrorOptions{NextRetryDelay: retryAfterKill}))
}

// PendingActivity is an activity that a workflow is waiting for.
type PendingActivity struct {
	*workflowpb.PendingActivityInfo
	Execution *commonpb.WorkflowExecution
}

// PendingActivities returns those of a workflow's latest run and of its
// children, and that run's status.
func PendingActivities(ctx context.Context, c client.Client, workflowID string) ([]PendingActivity, enumspb.WorkflowExecutionStatus, error) {
	described, err := c.DescribeWorkflow(ctx, workflowID, "")
	if err != nil {
		return nil, 0, err
	}
	var activities []PendingActivity
	for _, info := range described.RawResponse.GetPendingActivities() {
		activities = append(activities, PendingActivity{info, described.RawResponse.GetWorkflowExecutionInfo().GetExecution()})
	}
	for _, child := range described.RawResponse.GetPendingChildren() {
		ofChild, _, _ := PendingActivities(ctx, c, child.GetWorkflowId()) // it may not have started yet
		activities = append(activities, ofChild...)
	}
	return activities, described.Status, nil
}
