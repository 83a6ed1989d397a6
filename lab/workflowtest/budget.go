package workflowtest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	historypb "go.temporal.io/api/history/v1"

	"temporallab/lab/history"
)

// Budget is the most that some histories may hold, all together. A field that
// is left at 0 is not checked. To allow none at all, set it to None.
type Budget struct {
	Events  int
	Markers int // of local activities
	Bytes   int // as the server stores them

	// Actions is an estimate of what Temporal Cloud bills. It leaves out activity
	// heartbeats and queries, which are billed but are in no history.
	Actions int
}

// None is the limit that allows nothing, as in Budget{Markers: None}.
const None = -1

// Check returns an error if the histories are over the budget. The error lists
// the kinds of event that use the most of it. For a limit on each run of a
// chain, check the histories one at a time.
func (b Budget) Check(histories ...history.Run) error {
	switch {
	case len(histories) == 0:
		return errNoHistories
	case b == Budget{}:
		return errors.New("workflowtest: the budget sets no limit, so nothing was checked. To allow none of something, use workflowtest.None")
	}
	total := history.Count(histories...)
	var broken []error
	for _, m := range []struct {
		name  string
		limit int
		of    func(history.Counts) int
	}{
		{"events", b.Events, func(c history.Counts) int { return c.Events }},
		{"markers", b.Markers, func(c history.Counts) int { return c.LocalActivityMarkers }},
		{"bytes", b.Bytes, func(c history.Counts) int { return c.Bytes }},
		{"Actions", b.Actions, func(c history.Counts) int { return c.Actions }},
	} {
		if allowed := max(m.limit, 0); m.limit != 0 && m.of(total) > allowed {
			broken = append(broken, fmt.Errorf("too many %s: %d, and the budget is %d. They come from:%s",
				m.name, m.of(total), allowed, largestKinds(histories, m.of)))
		}
	}
	return errors.Join(broken...)
}

// largestKinds has a line for each of the kinds of event that measure the most.
func largestKinds(histories []history.Run, measure func(history.Counts) int) string {
	sizes := map[string]int{}
	for _, run := range histories {
		for kind, events := range byKind(run) {
			if size := measure(history.Count(history.Run{History: &historypb.History{Events: events}})); size > 0 {
				sizes[kind] += size
			}
		}
	}
	kinds := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	const shown = 10
	var lines strings.Builder
	for _, kind := range kinds[:min(len(kinds), shown)] {
		fmt.Fprintf(&lines, "\n%8d  %s", sizes[kind], kind)
	}
	if len(kinds) > shown {
		lines.WriteString("\n          and smaller kinds")
	}
	return lines.String()
}

// byKind groups events by their type, and by the activity, child or signal that they are about.
func byKind(run history.Run) map[string][]*historypb.HistoryEvent {
	kinds := map[string][]*historypb.HistoryEvent{}
	names := map[int64]string{} // by event ID
	for _, event := range run.GetEvents() {
		name := cmp.Or(
			history.Name(event),
			names[event.GetActivityTaskStartedEventAttributes().GetScheduledEventId()],
			names[event.GetActivityTaskCompletedEventAttributes().GetScheduledEventId()],
		)
		names[event.GetEventId()] = name
		kind := strings.TrimSpace(event.GetEventType().String() + " " + history.Printable(name))
		kinds[kind] = append(kinds[kind], event)
	}
	return kinds
}
