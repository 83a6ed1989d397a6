// Package history reads event histories, and says what is in them and what
// they cost.
package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
)

// Run is the history of one workflow execution.
type Run struct {
	WorkflowID, RunID string
	*historypb.History
}

// FetchRun reads one run's history as it stands. An empty runID means the latest run.
func FetchRun(ctx context.Context, c client.Client, workflowID, runID string) (Run, error) {
	run := Run{WorkflowID: workflowID, RunID: runID, History: &historypb.History{}}
	events := c.GetWorkflowHistory(ctx, workflowID, runID, false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		if err != nil {
			return Run{}, fmt.Errorf("read the history of %s: %w", workflowID, err)
		}
		run.Events = append(run.Events, event)
	}
	return run, nil
}

// Fetch reads everything that a run led to: the run itself first, then its
// children and the runs that it continued as, and theirs in turn.
func Fetch(ctx context.Context, c client.Client, workflowID, runID string) ([]Run, error) {
	runs := []Run{{WorkflowID: workflowID, RunID: runID}}
	for i := 0; i < len(runs); i++ {
		run, err := FetchRun(ctx, c, runs[i].WorkflowID, runs[i].RunID)
		if err != nil {
			return nil, err
		}
		runs[i] = run
		for _, event := range run.Events {
			if next, ok := LeadsTo(run.WorkflowID, event); ok {
				runs = append(runs, next)
			}
		}
	}
	return runs, nil
}

// LeadsTo names the run that an event of a workflow starts: a child, or the run
// that follows a continue-as-new or the workflow's retry. That Run has no events.
func LeadsTo(workflowID string, event *historypb.HistoryEvent) (Run, bool) {
	if child := event.GetChildWorkflowExecutionStartedEventAttributes().GetWorkflowExecution(); child != nil {
		return Run{WorkflowID: child.WorkflowId, RunID: child.RunId}, true
	}
	next := cmp.Or(
		event.GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId(),
		event.GetWorkflowExecutionFailedEventAttributes().GetNewExecutionRunId(),
		event.GetWorkflowExecutionTimedOutEventAttributes().GetNewExecutionRunId(),
	)
	return Run{WorkflowID: workflowID, RunID: next}, next != ""
}

// OfType returns the run's events of one type.
func (r Run) OfType(eventType enumspb.EventType) []*historypb.HistoryEvent {
	var events []*historypb.HistoryEvent
	for _, event := range r.GetEvents() {
		if event.GetEventType() == eventType {
			events = append(events, event)
		}
	}
	return events
}

// LocalActivityMarkers returns the run's markers that record a local activity.
func (r Run) LocalActivityMarkers() []*historypb.HistoryEvent {
	return slices.DeleteFunc(r.OfType(enumspb.EVENT_TYPE_MARKER_RECORDED), func(event *historypb.HistoryEvent) bool {
		return !IsLocalActivity(event)
	})
}

// IsLocalActivity knows the marker's name in the Go and Java SDKs, and in
// those built on SDK Core (TypeScript, Python, .NET, Ruby).
func IsLocalActivity(event *historypb.HistoryEvent) bool {
	name := event.GetMarkerRecordedEventAttributes().GetMarkerName()
	return name == "LocalActivity" || name == "core_local_activity"
}
