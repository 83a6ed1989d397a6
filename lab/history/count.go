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

	// WorkflowTaskHeartbeats counts the times that a worker completed a workflow
	// task only to get a new one, because a local activity was still running.
	WorkflowTaskHeartbeats int

	// Actions estimates what Temporal Cloud would bill. Activity heartbeats and
	// queries are billed too, but leave no trace in a history.
	Actions int
}

// Count adds up runs.
func Count(runs ...Run) (total Counts) {
	for _, run := range runs {
		counter := NewCounter()
		for _, event := range run.GetEvents() {
			counter.Add(event)
		}
		total.Merge(counter.Counts)
	}
	return total
}

// Merge adds other counts to these.
func (c *Counts) Merge(other Counts) {
	c.Executions += other.Executions
	c.Events += other.Events
	c.Bytes += other.Bytes
	c.LocalActivityMarkers += other.LocalActivityMarkers
	c.WorkflowTaskHeartbeats += other.WorkflowTaskHeartbeats
	c.Actions += other.Actions
	if c.ByType == nil {
		c.ByType = map[enumspb.EventType]int{}
	}
	for eventType, count := range other.ByType {
		c.ByType[eventType] += count
	}
}

// Counter counts one run as its events go by, and keeps none of them.
type Counter struct {
	Counts
	task       workflowTask
	markerTask int64 // the last workflow task that wrote a billed marker
}

// NewCounter returns the counter of a run that has no event yet.
func NewCounter() *Counter {
	return &Counter{Counts: Counts{Executions: 1, ByType: map[enumspb.EventType]int{}}, markerTask: -1}
}

// Add counts the run's next event. Its Actions follow https://docs.temporal.io/evaluate/cloud/actions.
func (c *Counter) Add(event *historypb.HistoryEvent) {
	c.Events++
	c.Bytes += event.Size()
	c.ByType[event.GetEventType()]++
	if IsLocalActivity(event) {
		c.LocalActivityMarkers++
	}

	if isReset(event) {
		c.Actions = 0 // a reset copies the events before it from a run that has paid for them
	}
	c.Actions += eventActions(event)
	if c.task.isRenewedBy(event) {
		c.WorkflowTaskHeartbeats++
		c.Actions++
	}
	marker := event.GetMarkerRecordedEventAttributes()
	if task := marker.GetWorkflowTaskCompletedEventId(); marker != nil && !isVersion(marker) && task != c.markerTask {
		c.markerTask = task // all the markers of one task are one Action
		c.Actions++
	}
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

// workflowTask follows a run's latest workflow task.
type workflowTask struct {
	timeout            time.Duration
	started, completed time.Time
	held               bool
}

// isRenewedBy reports a workflow task heartbeat. It goes by two signs, since no event says so:
// an SDK holds the task for 80% of its timeout, and the server schedules the next one at once.
// Either alone also fits a slow task, or a signal that came during a quick one.
func (t *workflowTask) isRenewedBy(event *historypb.HistoryEvent) (renewed bool) {
	const atOnce = 100 * time.Millisecond
	now := event.GetEventTime().AsTime()
	switch event.GetEventType() {
	case enumspb.EVENT_TYPE_WORKFLOW_TASK_SCHEDULED:
		renewed = t.held && now.Sub(t.completed) < atOnce
		t.timeout, t.held = event.GetWorkflowTaskScheduledEventAttributes().GetStartToCloseTimeout().AsDuration(), false
	case enumspb.EVENT_TYPE_WORKFLOW_TASK_STARTED:
		t.started = now
	case enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED:
		t.completed, t.held = now, t.timeout > 0 && now.Sub(t.started) > t.timeout/4*3
	}
	return renewed
}
