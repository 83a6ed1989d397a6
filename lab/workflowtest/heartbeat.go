package workflowtest

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/converter"

	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/stall"
)

// heartbeatPatience is a variable for this package's own tests.
var heartbeatPatience = 30 * time.Second

// AwaitHeartbeat waits until the server holds heartbeat details that accept
// approves, and returns them. It looks at every activity of the workflow and of
// its children whose details decode as Details, with the default data converter.
//
// Call it before a kill. The SDK delays heartbeats, and one that has not reached
// the server dies with its worker.
//
// The test fails if the workflow ends first, or if the details stay the same for 30 seconds.
func AwaitHeartbeat[Details any](s *Server, workflowID string, accept func(Details) bool) Details {
	s.t.Helper()
	ctx, cancel := context.WithCancel(s.Context)
	defer cancel()
	var changes atomic.Int64
	patience := heartbeatPatience
	stalled := stall.Watch(ctx, changes.Load, func() time.Duration { return patience })
	last := "No heartbeat with details has arrived."
	for {
		activities, status, err := harness.PendingActivities(ctx, s.Client, workflowID)
		require.NoError(s.t, err, "wait for a heartbeat of the workflow %q", workflowID)
		var seen []string
		for _, activity := range activities {
			payloads := activity.GetHeartbeatDetails().GetPayloads()
			if len(payloads) == 0 {
				continue
			}
			var details Details
			err := converter.GetDefaultDataConverter().FromPayload(payloads[0], &details)
			if err == nil && accept(details) {
				return details
			}
			seen = append(seen, activity.GetActivityType().GetName()+" "+converter.GetDefaultDataConverter().ToString(payloads[0]))
		}
		slices.Sort(seen)
		if now := "The last details were: " + strings.Join(seen, ", "); len(seen) > 0 && now != last {
			last = now
			changes.Add(1)
		}
		if status != enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING && status != enumspb.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW {
			s.t.Fatalf("workflowtest: the workflow %q ended (%v) before the awaited heartbeat. %s", workflowID, status, last)
		}
		select {
		case <-stalled:
			s.t.Fatalf("workflowtest: the awaited heartbeat of the workflow %q has not come, and nothing has changed for %v. %s", workflowID, patience, last)
		case <-time.After(5 * time.Millisecond):
		}
	}
}
