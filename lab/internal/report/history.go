package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/history"
	"temporallab/lab/history/historyfile"
	"temporallab/lab/internal/prose"
)

// HistoryEnds is how many events are shown at each end of a long timeline.
const HistoryEnds = 50

// History writes a history's timeline and its totals. With all, no event is left out.
func History(out io.Writer, file historyfile.File, all bool) {
	writeTimeline(out, file.Timeline(), all)
	writeTotals(out, sumHistory(file))
}

// historyTotals is the head of the --json object.
type historyTotals struct {
	Events                 int            `json:"events"`
	LocalActivityMarkers   int            `json:"local_activity_markers"`
	WorkflowTaskHeartbeats int            `json:"workflow_task_heartbeats"`
	Bytes                  int            `json:"history_bytes"`
	Actions                int            `json:"actions"`
	ByType                 map[string]int `json:"events_by_type"`
	Notes                  []string       `json:"notes"` // what the figures leave out
}

func sumHistory(file historyfile.File) historyTotals {
	counts := history.Count(file.Run)
	totals := historyTotals{
		Events:                 counts.Events,
		LocalActivityMarkers:   counts.LocalActivityMarkers,
		WorkflowTaskHeartbeats: file.WorkflowTaskHeartbeats(),
		Bytes:                  counts.Bytes,
		Actions:                counts.Actions,
		ByType:                 map[string]int{},
		Notes:                  []string{"Activity heartbeats and queries are Actions too, but leave no event."},
	}
	for eventType, count := range counts.ByType {
		totals.ByType[eventType.String()] = count
	}

	if totals.ByType["ChildWorkflowExecutionStarted"] > 0 {
		totals.Notes = append(totals.Notes, "Each child workflow has a history of its own, which is not counted here.")
	}
	switch last := file.Events[len(file.Events)-1].GetEventType().String(); {
	case file.Partial != "":
		totals.Notes = append(totals.Notes, "Not a whole history: "+file.Partial+".")
	case last == "WorkflowExecutionContinuedAsNew":
		totals.Notes = append(totals.Notes, "The workflow continued as new. The next run is not counted here.")
	case !slices.Contains([]string{"Completed", "Failed", "TimedOut", "Canceled", "Terminated"}, strings.TrimPrefix(last, "WorkflowExecution")):
		totals.Notes = append(totals.Notes, "The workflow had not ended when this history was saved.")
	}
	return totals
}

func writeTimeline(out io.Writer, lines []history.Line, all bool) {
	hidden := len(lines) - 2*HistoryEnds
	for i, line := range lines {
		switch {
		case all || hidden < 2 || i < HistoryEnds || i >= HistoryEnds+hidden:
			fmt.Fprintln(out, ansi.Truncate(line.String(), prose.Columns, "..."))
		case i == HistoryEnds:
			fmt.Fprintf(out, "     ... %s more events; --all lists them\n", comma(hidden))
		}
	}
}

func writeTotals(out io.Writer, totals historyTotals) {
	t := NewTable(out)
	t.SetColumnConfigs([]table.ColumnConfig{{Number: 2, Align: text.AlignRight}})
	for _, name := range slices.SortedFunc(maps.Keys(totals.ByType), func(a, b string) int {
		return cmp.Or(totals.ByType[b]-totals.ByType[a], strings.Compare(a, b))
	}) {
		t.AppendRow(table.Row{name, comma(totals.ByType[name])})
	}
	t.AppendRows([]table.Row{
		{"", ""},
		{"Events", comma(totals.Events)},
		{"Local-activity markers", comma(totals.LocalActivityMarkers)},
		{"Workflow task heartbeats", comma(totals.WorkflowTaskHeartbeats)},
		{"Bytes, as protobuf", comma(totals.Bytes)},
		{"Cloud Actions, estimated", comma(totals.Actions)},
	})
	fmt.Fprintln(out)
	t.Render()
	fmt.Fprintf(out, "\n%s\n", prose.Wrap(strings.Join(totals.Notes, "\n"), prose.Columns))
}

// HistorySummary is the object that lab history --json prints.
type HistorySummary struct {
	historyTotals
	Timeline []historyEvent `json:"timeline"`
}

type historyEvent struct {
	ID      int64   `json:"id"`
	Seconds float64 `json:"seconds"`
	Type    string  `json:"type"`
	Detail  string  `json:"detail,omitempty"`
}

// SummarizeHistory returns a history's totals and its whole timeline.
func SummarizeHistory(file historyfile.File) HistorySummary {
	summary := HistorySummary{historyTotals: sumHistory(file)}
	for _, line := range file.Timeline() {
		summary.Timeline = append(summary.Timeline, historyEvent{line.ID, line.Elapsed.Seconds(), line.Type, line.Detail})
	}
	return summary
}
