package history

import (
	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
)

// Counts is the size and cost of one or more runs.
type Counts struct {
	Executions           int
	Events               int
	Bytes                int // as protobuf, which is how the server stores events
	LocalActivityMarkers int
	ByType               map[enumspb.EventType]int

	// Actions estimates what Temporal Cloud would bill. Activity heartbeats and
	// queries are billed too, but leave no trace in a history.
	Actions int
}

// Count adds up runs.
func Count(runs ...Run) Counts {
	counts := Counts{Executions: len(runs), ByType: map[enumspb.EventType]int{}}
	for _, run := range runs {
		counts.Events += len(run.GetEvents())
		counts.LocalActivityMarkers += len(run.LocalActivityMarkers())
		counts.Actions += localActivityActions(run)
		for _, event := range run.GetEvents() {
			counts.Bytes += event.Size()
			counts.ByType[event.GetEventType()]++
			counts.Actions += actions(event)
		}
	}
	return counts
}

// actions follows https://docs.temporal.io/cloud/actions.
func actions(event *historypb.HistoryEvent) int {
	switch event.GetEventType() {
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED:
		started := event.GetWorkflowExecutionStartedEventAttributes()
		if started.GetParentWorkflowExecution() != nil && started.GetContinuedExecutionRunId() == "" {
			return 0 // billed in the parent
		}
		return 1
	case enumspb.EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_INITIATED:
		return 2
	case enumspb.EVENT_TYPE_ACTIVITY_TASK_STARTED:
		retries := event.GetActivityTaskStartedEventAttributes().GetAttempt() - 1
		return max(int(retries), 0)
	case enumspb.EVENT_TYPE_UPSERT_WORKFLOW_SEARCH_ATTRIBUTES:
		fields := event.GetUpsertWorkflowSearchAttributesEventAttributes().GetSearchAttributes().GetIndexedFields()
		if len(fields) == 1 && fields["TemporalChangeVersion"] != nil {
			return 0 // written by GetVersion, and free
		}
		return 1
	case enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED,
		enumspb.EVENT_TYPE_TIMER_STARTED,
		enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED,
		enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_UPDATE_ACCEPTED,
		enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_OPTIONS_UPDATED,
		enumspb.EVENT_TYPE_NEXUS_OPERATION_SCHEDULED:
		return 1
	default:
		return 0
	}
}

// localActivityActions is one for all the local activities of a workflow task,
// and one for each workflow task heartbeat.
func localActivityActions(run Run) int {
	tasks := map[int64]bool{}
	for _, marker := range run.LocalActivityMarkers() {
		tasks[marker.GetMarkerRecordedEventAttributes().GetWorkflowTaskCompletedEventId()] = true
	}
	return len(tasks) + run.WorkflowTaskHeartbeats()
}

// WorkflowTaskHeartbeats counts the times that a worker completed a workflow
// task only to get a new one, because a local activity was still running.
// A history shows that as a task scheduled with nothing to react to.
func (r Run) WorkflowTaskHeartbeats() int {
	heartbeats, idle := 0, false
	for _, event := range r.GetEvents() {
		switch event.GetEventType() {
		case enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED:
			idle = true
		case enumspb.EVENT_TYPE_MARKER_RECORDED:
		case enumspb.EVENT_TYPE_WORKFLOW_TASK_SCHEDULED:
			if idle {
				heartbeats++
			}
			idle = false
		default:
			idle = false
		}
	}
	return heartbeats
}
