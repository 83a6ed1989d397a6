package diagnosis

import (
	"bytes"
	"cmp"
	"encoding/json"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"

	"temporallab/lab/history"
)

// workflow sums up all the runs of one workflow type.
type workflow struct {
	history.Counts
	name      string
	continued int // runs that continue an earlier one
	elapsed   time.Duration
	calls     map[callee]*calls

	inputBytes            int // of all the runs
	largestInput          input
	mostEvents, mostBytes int // in one run
	mostPending           int
	largestEvent          history.Line
	largestEventBytes     int
	carried, copied       copies // of a run's input: into the next run, and into activities or children
	slowLocal             string // the local activity that held a workflow task for the longest time
	slowLocalTook         time.Duration
}

// callee is a type of activity or of child workflow.
type callee struct {
	name    string
	isChild bool
}

// calls sums up a workflow's calls to one callee.
type calls struct {
	callee
	count, ended, bytes int
	took, longest       time.Duration // from the start of the last attempt
	overlapped          bool          // with any other call
	troubled            bool          // one failed, or was retried
	heartbeatTimeout    time.Duration
	allowed             time.Duration // for one attempt
}

type input struct{ bytes, items int }

type copies struct{ count, bytes int }

func newWorkflow(name string) *workflow {
	return &workflow{name: cmp.Or(name, "The workflow"), calls: map[callee]*calls{}}
}

// starts counts a chain of continued runs as one.
func (w *workflow) starts() int { return max(w.Executions-w.continued, 1) }

// run adds one run's events to its workflow's sums.
type run struct {
	*workflow
	counter                            *history.Counter
	repeat, isFirst, continues, closed bool
	began, latest                      time.Time
	input                              *commonpb.Payload
	pending                            map[int64]*call // by the ID of the event that asked for it

	taskBegan time.Time // of the latest workflow task, or of the one that it renews
	taskTook  time.Duration
}

type call struct {
	*calls
	began time.Time // zero while an activity waits in its task queue
}

func newRun(w *workflow, first *historypb.HistoryEvent) *run {
	started := first.GetWorkflowExecutionStartedEventAttributes()
	r := &run{
		workflow: w, counter: history.NewCounter(), pending: map[int64]*call{},
		began: first.GetEventTime().AsTime(), input: largest(started.GetInput()),
		// Each run of a cron schedule is a job of its own.
		continues: started.GetContinuedExecutionRunId() != "" && started.GetInitiator() != enumspb.CONTINUE_AS_NEW_INITIATOR_CRON_SCHEDULE,
	}
	if r.continues {
		w.continued++
	}
	size := len(r.input.GetData())
	if w.inputBytes += size; size > w.largestInput.bytes {
		var value any
		_ = json.Unmarshal(r.input.GetData(), &value) // an encrypted input shows no list
		w.largestInput = input{size, longestList(value)}
	}
	return r
}

func (r *run) add(event *historypb.HistoryEvent) {
	before := r.counter.Counts
	r.counter.Add(event)
	r.latest = event.GetEventTime().AsTime()
	size := r.counter.Bytes - before.Bytes
	if size > r.largestEventBytes {
		r.largestEvent, r.largestEventBytes = history.LineOf(event, r.began), size
	}

	switch event.GetEventType() {
	case enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED:
		scheduled := event.GetActivityTaskScheduledEventAttributes()
		c := r.open(event, false, scheduled.GetInput())
		c.heartbeatTimeout, c.allowed = scheduled.GetHeartbeatTimeout().AsDuration(), scheduled.GetStartToCloseTimeout().AsDuration()
	case enumspb.EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_INITIATED:
		r.open(event, true, event.GetStartChildWorkflowExecutionInitiatedEventAttributes().GetInput())
	case enumspb.EVENT_TYPE_ACTIVITY_TASK_STARTED:
		started := event.GetActivityTaskStartedEventAttributes()
		if c := r.pending[started.GetScheduledEventId()]; c != nil {
			c.began, c.troubled = r.latest, c.troubled || started.GetAttempt() > 1
		}
	case enumspb.EVENT_TYPE_WORKFLOW_TASK_SCHEDULED:
		if renewed := r.counter.WorkflowTaskHeartbeats > before.WorkflowTaskHeartbeats; !renewed {
			r.taskBegan = time.Time{}
		}
	case enumspb.EVENT_TYPE_WORKFLOW_TASK_STARTED:
		r.taskBegan = cmp.Or(r.taskBegan, r.latest)
	case enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED:
		r.taskTook = r.latest.Sub(cmp.Or(r.taskBegan, r.latest))
	case enumspb.EVENT_TYPE_MARKER_RECORDED:
		if history.IsLocalActivity(event) && r.taskTook > r.slowLocalTook {
			r.slowLocal, r.slowLocalTook = history.Printable(history.Name(event)), r.taskTook
		}
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW:
		r.carried.addIfPartOf(r.input, largest(event.GetWorkflowExecutionContinuedAsNewEventAttributes().GetInput()))
		r.closed = true
	case enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED, enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_FAILED, enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_TIMED_OUT,
		enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED, enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED:
		r.closed = true
	default:
		r.close(event, size)
	}
}

func (r *run) open(event *historypb.HistoryEvent, isChild bool, arguments *commonpb.Payloads) *calls {
	key := callee{history.Printable(history.Name(event)), isChild}
	if r.calls[key] == nil {
		r.calls[key] = &calls{callee: key}
	}
	c := r.calls[key]
	c.count++
	c.bytes += arguments.Size()
	r.pending[event.GetEventId()] = &call{calls: c}
	if isChild {
		r.pending[event.GetEventId()].began = r.latest
	}
	r.mostPending = max(r.mostPending, len(r.pending))
	c.overlapped = c.overlapped || len(r.pending) > 1
	if argument := largest(arguments); 2*len(argument.GetData()) > len(r.input.GetData()) {
		r.copied.addIfPartOf(r.input, argument)
	}
	return c
}

// close notes the end of an activity or a child, if the event is one.
func (r *run) close(event *historypb.HistoryEvent, size int) {
	succeeded := cmp.Or(
		event.GetActivityTaskCompletedEventAttributes().GetScheduledEventId(),
		event.GetChildWorkflowExecutionCompletedEventAttributes().GetInitiatedEventId(),
	)
	id := cmp.Or(succeeded,
		event.GetActivityTaskFailedEventAttributes().GetScheduledEventId(),
		event.GetActivityTaskTimedOutEventAttributes().GetScheduledEventId(),
		event.GetActivityTaskCanceledEventAttributes().GetScheduledEventId(),
		event.GetStartChildWorkflowExecutionFailedEventAttributes().GetInitiatedEventId(),
		event.GetChildWorkflowExecutionFailedEventAttributes().GetInitiatedEventId(),
		event.GetChildWorkflowExecutionTimedOutEventAttributes().GetInitiatedEventId(),
		event.GetChildWorkflowExecutionCanceledEventAttributes().GetInitiatedEventId(),
		event.GetChildWorkflowExecutionTerminatedEventAttributes().GetInitiatedEventId(),
	)
	c := r.pending[id]
	if c == nil {
		return
	}
	c.overlapped = c.overlapped || len(r.pending) > 1
	delete(r.pending, id)
	took := r.latest.Sub(cmp.Or(c.began, r.latest))
	c.ended, c.bytes = c.ended+1, c.bytes+size
	c.took, c.longest, c.troubled = c.took+took, max(c.longest, took), c.troubled || succeeded == 0
}

func (r *run) end() {
	r.Merge(r.counter.Counts)
	r.elapsed += r.latest.Sub(r.began)
	r.mostEvents, r.mostBytes = max(r.mostEvents, r.counter.Events), max(r.mostBytes, r.counter.Bytes)
}

// addIfPartOf counts a large payload that repeats some of a run's input. An encrypted
// one cannot be compared, so there it is enough that both are large.
func (c *copies) addIfPartOf(input, payload *commonpb.Payload) {
	const large, sample = 10_000, 200
	data := payload.GetData()
	if min(len(data), len(input.GetData())) < large {
		return
	}
	if !json.Valid(data) || bytes.Contains(input.GetData(), data[len(data)/2:][:sample]) {
		c.count, c.bytes = c.count+1, c.bytes+len(data)
	}
}

func largest(arguments *commonpb.Payloads) (found *commonpb.Payload) {
	for _, argument := range arguments.GetPayloads() {
		if len(argument.GetData()) > len(found.GetData()) {
			found = argument
		}
	}
	return found
}

func longestList(value any) (length int) {
	switch value := value.(type) {
	case []any:
		return len(value)
	case map[string]any:
		for _, field := range value {
			length = max(length, longestList(field))
		}
	}
	return length
}
