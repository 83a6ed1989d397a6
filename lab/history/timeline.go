package history

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	commonpb "go.temporal.io/api/common/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/converter"
)

// Line is one event of a timeline.
type Line struct {
	ID      int64
	Elapsed time.Duration // since the run's first event
	Type    string
	Detail  string // a name or a failure, safe to print on a terminal
}

func (l Line) String() string {
	return strings.TrimRight(fmt.Sprintf("%4d %8.3fs  %s %s", l.ID, l.Elapsed.Seconds(), l.Type, l.Detail), " ")
}

// Timeline describes each of a run's events in a line.
func (r Run) Timeline() []Line {
	events := r.GetEvents()
	lines := make([]Line, len(events))
	for i, event := range events {
		lines[i] = LineOf(event, events[0].GetEventTime().AsTime())
	}
	return lines
}

// LineOf describes one event of a run that began at the given time.
func LineOf(event *historypb.HistoryEvent, began time.Time) Line {
	return Line{
		ID:      event.GetEventId(),
		Elapsed: event.GetEventTime().AsTime().Sub(began),
		Type:    event.GetEventType().String(),
		Detail:  Printable(detail(event)),
	}
}

// Summary returns the Summary that an event's activity or timer was given.
func Summary(event *historypb.HistoryEvent) string {
	return decode[string](event.GetUserMetadata().GetSummary())
}

// decode returns the first payload's value, or zero if it is missing or encrypted.
func decode[T any](payloads ...*commonpb.Payload) T {
	var value T
	if len(payloads) > 0 && payloads[0] != nil {
		_ = converter.GetDefaultDataConverter().FromPayload(payloads[0], &value)
	}
	return value
}

// localActivityName is empty for any other event. Each SDK keeps the name in
// a place of its own.
func localActivityName(event *historypb.HistoryEvent) string {
	if !IsLocalActivity(event) {
		return ""
	}
	details := event.GetMarkerRecordedEventAttributes().GetDetails()
	data := decode[struct {
		Go   string `json:"ActivityType"`
		Core string `json:"activity_type"`
	}](details["data"].GetPayloads()...)
	java := decode[string](details["type"].GetPayloads()...)
	return cmp.Or(data.Go, data.Core, java)
}

// Name is the type of the workflow or activity that an event starts, or the name
// of its marker or signal. For any other event it is empty.
func Name(e *historypb.HistoryEvent) string {
	return cmp.Or(
		e.GetWorkflowExecutionStartedEventAttributes().GetWorkflowType().GetName(),
		e.GetActivityTaskScheduledEventAttributes().GetActivityType().GetName(),
		e.GetStartChildWorkflowExecutionInitiatedEventAttributes().GetWorkflowType().GetName(),
		localActivityName(e),
		e.GetMarkerRecordedEventAttributes().GetMarkerName(),
		e.GetWorkflowExecutionSignaledEventAttributes().GetSignalName(),
	)
}

// detail relies on protobuf's getters, which return zero for another event's attributes.
func detail(e *historypb.HistoryEvent) string {
	if attempt := e.GetActivityTaskStartedEventAttributes().GetAttempt(); attempt > 1 {
		return fmt.Sprint("attempt ", attempt)
	}
	name := cmp.Or(
		e.GetStartChildWorkflowExecutionInitiatedEventAttributes().GetWorkflowId(),
		Name(e),
		e.GetActivityTaskFailedEventAttributes().GetFailure().GetMessage(),
		e.GetActivityTaskTimedOutEventAttributes().GetFailure().GetMessage(),
		e.GetWorkflowTaskFailedEventAttributes().GetFailure().GetMessage(),
		e.GetChildWorkflowExecutionFailedEventAttributes().GetFailure().GetMessage(),
		e.GetWorkflowExecutionFailedEventAttributes().GetFailure().GetMessage(),
		e.GetWorkflowExecutionTerminatedEventAttributes().GetReason(),
	)
	if failure := e.GetMarkerRecordedEventAttributes().GetFailure(); failure != nil {
		return name + " failed: " + failure.GetMessage()
	}
	if summary := Summary(e); summary != "" {
		return strings.TrimSpace(name + " (" + summary + ")")
	}
	return name
}

// Printable replaces what a terminal would obey rather than show: escape
// codes, line breaks and changes of text direction.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsPrint(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
