package history

import (
	"time"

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
		counts.Actions += run.actions()
		for _, event := range run.GetEvents() {
			counts.Bytes += event.Size()
			counts.ByType[event.GetEventType()]++
		}
	}
	return counts
}

// actions follows https://docs.temporal.io/evaluate/cloud/actions.
func (r Run) actions() int {
	// A reset copies the events before it from a run that has paid for them.
	events := r.GetEvents()
	for i, event := range r.GetEvents() {
		if isReset(event) {
			events = r.Events[i:]
		}
	}

	total := heartbeats(events)
	tasksWithMarkers := map[int64]bool{} // all the markers of one task are one Action
	for _, event := range events {
		total += eventActions(event)
		if marker := event.GetMarkerRecordedEventAttributes(); marker != nil && !isVersion(marker) {
			tasksWithMarkers[marker.GetWorkflowTaskCompletedEventId()] = true
		}
	}
	return total + len(tasksWithMarkers)
}

func isReset(event *historypb.HistoryEvent) bool {
	return event.GetWorkflowTaskFailedEventAttributes().GetCause() == enumspb.WORKFLOW_TASK_FAILED_CAUSE_RESET_WORKFLOW
}

// isVersion knows the marker of GetVersion, and of its like in SDK Core.
func isVersion(marker *historypb.MarkerRecordedEventAttributes) bool {
	return marker.GetMarkerName() == "Version" || marker.GetMarkerName() == "core_patch"
}

func eventActions(event *historypb.HistoryEvent) int {
	switch event.GetEventType() {
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED:
		return startActions(event.GetWorkflowExecutionStartedEventAttributes())
	case enumspb.EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_INITIATED:
		return 2
	case enumspb.EVENT_TYPE_ACTIVITY_TASK_STARTED:
		retries := event.GetActivityTaskStartedEventAttributes().GetAttempt() - 1
		return max(int(retries), 0)
	case enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED:
		const mostBilled = 100 // of the local retries that follow a workflow task heartbeat
		metering := event.GetWorkflowTaskCompletedEventAttributes().GetMeteringMetadata()
		return int(min(metering.GetNonfirstLocalActivityExecutionAttempts(), mostBilled))
	case enumspb.EVENT_TYPE_WORKFLOW_TASK_FAILED:
		if isReset(event) {
			return 1
		}
	case enumspb.EVENT_TYPE_UPSERT_WORKFLOW_SEARCH_ATTRIBUTES:
		fields := event.GetUpsertWorkflowSearchAttributesEventAttributes().GetSearchAttributes().GetIndexedFields()
		if byGetVersion := len(fields) == 1 && fields["TemporalChangeVersion"] != nil; !byGetVersion {
			return 1
		}
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED:
		if withStart := event.GetEventId() == 2; !withStart {
			return 1
		}
	case enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED,
		enumspb.EVENT_TYPE_TIMER_STARTED,
		enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_UPDATE_ACCEPTED,
		enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_OPTIONS_UPDATED,
		enumspb.EVENT_TYPE_NEXUS_OPERATION_SCHEDULED,
		enumspb.EVENT_TYPE_NEXUS_OPERATION_CANCEL_REQUESTED:
		return 1
	}
	return 0
}

func startActions(started *historypb.WorkflowExecutionStartedEventAttributes) int {
	switch {
	case started.GetContinuedExecutionRunId() != "":
		return 1
	case started.GetParentWorkflowExecution() != nil:
		return 0 // billed in the parent
	case started.GetSearchAttributes().GetIndexedFields()["TemporalScheduledById"] != nil:
		return 3 // two are the schedule's
	default:
		return 1
	}
}

// WorkflowTaskHeartbeats counts the times that a worker completed a workflow
// task only to get a new one, because a local activity was still running.
func (r Run) WorkflowTaskHeartbeats() int { return heartbeats(r.GetEvents()) }

// heartbeats goes by two signs, since no event says so: an SDK holds the task
// for 80% of its timeout, and the server schedules the next one at once. Either
// alone also fits a slow task, or a signal that came during a quick one.
func heartbeats(events []*historypb.HistoryEvent) int {
	const atOnce = 100 * time.Millisecond
	var timeout time.Duration
	var started, completed time.Time
	count, held := 0, false
	for _, event := range events {
		now := event.GetEventTime().AsTime()
		switch event.GetEventType() {
		case enumspb.EVENT_TYPE_WORKFLOW_TASK_SCHEDULED:
			if held && now.Sub(completed) < atOnce {
				count++
			}
			timeout, held = event.GetWorkflowTaskScheduledEventAttributes().GetStartToCloseTimeout().AsDuration(), false
		case enumspb.EVENT_TYPE_WORKFLOW_TASK_STARTED:
			started = now
		case enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED:
			completed, held = now, timeout > 0 && now.Sub(started) > timeout/4*3
		}
	}
	return count
}
