// Package failover spares a learner the wait after a worker is killed.
//
// A server cannot see a worker die. It waits for each activity's heartbeat or
// start-to-close timeout, which takes minutes under production settings, and
// then retries. Reporting the attempt as failed has nearly the same effect at
// once: it uses up an attempt, and the retry gets the last heartbeat that arrived.
package failover

import (
	"context"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
)

// SkipTimeouts fails every activity attempt that the dead worker holds, in a
// workflow and its children, until ctx is done. It goes on looking because the
// server may yet hand a task to one of that worker's open polls. identity
// is the dead worker's, and must be no other's.
func SkipTimeouts(ctx context.Context, c client.Client, namespace, workflowID, identity string) {
	s := sweeper{client: c, namespace: namespace, identity: identity}
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		s.sweep(ctx, workflowID)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

type sweeper struct {
	client              client.Client
	namespace, identity string
}

// sweep ignores errors: the workflow may just have ended, and whatever one
// sweep misses is left to the next, or to the real timeout.
func (s sweeper) sweep(ctx context.Context, workflowID string) {
	described, err := s.client.DescribeWorkflow(ctx, workflowID, "")
	if err != nil {
		return
	}
	description := described.RawResponse
	execution := description.GetWorkflowExecutionInfo().GetExecution()
	for _, pending := range description.GetPendingActivities() {
		if pending.GetState() != enumspb.PENDING_ACTIVITY_STATE_SCHEDULED && pending.GetLastWorkerIdentity() == s.identity {
			s.fail(ctx, execution, pending.GetActivityId())
		}
	}
	for _, child := range description.GetPendingChildren() {
		s.sweep(ctx, child.GetWorkflowId())
	}
}

func (s sweeper) fail(ctx context.Context, execution *commonpb.WorkflowExecution, activityID string) {
	// The next workflow task would otherwise be offered to the dead worker first.
	_, _ = s.client.WorkflowService().ResetStickyTaskQueue(ctx,
		&workflowservice.ResetStickyTaskQueueRequest{Namespace: s.namespace, Execution: execution})
	_ = s.client.CompleteActivityByID(ctx, s.namespace, execution.GetWorkflowId(), execution.GetRunId(), activityID,
		nil, temporal.NewApplicationError("its worker was killed", "WorkerKilled"))
}
