package history

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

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
		lines[i] = Line{
			ID:      event.GetEventId(),
			Elapsed: event.GetEventTime().AsTime().Sub(events[0].GetEventTime().AsTime()),
			Type:    event.GetEventType().String(),
			Detail:  Printable(detail(event)),
		}
	}
	return lines
}

// Summary returns the Summary that an event's activity or timer was given.
func Summary(event *historypb.HistoryEvent) string {
	var summary string
	if payload := event.GetUserMetadata().GetSummary(); payload != nil {
		// An encrypted summary does not decode, and is left out.
		_ = converter.GetDefaultDataConverter().FromPayload(payload, &summary)
	}
	return summary
}

// detail relies on protobuf's getters, which return zero for another event's attributes.
func detail(e *historypb.HistoryEvent) string {
	if attempt := e.GetActivityTaskStartedEventAttributes().GetAttempt(); attempt > 1 {
		return fmt.Sprint("attempt ", attempt)
	}
	name := cmp.Or(
		e.GetWorkflowExecutionStartedEventAttributes().GetWorkflowType().GetName(),
		e.GetActivityTaskScheduledEventAttributes().GetActivityType().GetName(),
		e.GetStartChildWorkflowExecutionInitiatedEventAttributes().GetWorkflowId(),
		e.GetMarkerRecordedEventAttributes().GetMarkerName(),
		e.GetWorkflowExecutionSignaledEventAttributes().GetSignalName(),
		e.GetActivityTaskFailedEventAttributes().GetFailure().GetMessage(),
		e.GetActivityTaskTimedOutEventAttributes().GetFailure().GetMessage(),
		e.GetWorkflowTaskFailedEventAttributes().GetFailure().GetMessage(),
		e.GetChildWorkflowExecutionFailedEventAttributes().GetFailure().GetMessage(),
		e.GetWorkflowExecutionFailedEventAttributes().GetFailure().GetMessage(),
		e.GetWorkflowExecutionTerminatedEventAttributes().GetReason(),
	)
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
