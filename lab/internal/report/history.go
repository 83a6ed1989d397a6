package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/history"
	"temporallab/lab/internal/diagnosis"
	"temporallab/lab/internal/prose"
)

// HistoryEnds is how many events are shown at each end of a long timeline.
const HistoryEnds = 10

// History writes a job's findings, its totals, and the timeline of its first
// run. With all, no event of that run is left out.
func History(out io.Writer, job *diagnosis.Job, all bool) {
	writeFindings(out, job.Findings())
	writeTotals(out, job)
	fmt.Fprintf(out, "\n%s\n\n", prose.Wrap(strings.Join(job.Notes(), "\n"), prose.Columns))
	if job.Executions > 1 {
		fmt.Fprintln(out, "The first run:")
	}
	writeTimeline(out, job.Timeline, all)
	writeTypes(out, job.Counts)
}

func writeFindings(out io.Writer, findings []diagnosis.Finding) {
	if len(findings) == 0 {
		fmt.Fprint(out, "No findings: nothing here looks slow, expensive or near a limit.\n\n")
	}
	for i, f := range findings {
		const indent = "   "
		body := fmt.Sprintf("%s\n%s\nSee lesson %d, step %d: %s.", f.Evidence, f.Advice, f.Lesson, f.Number, f.StepTitle)
		fmt.Fprintf(out, "%s\n", text.Bold.Sprintf("%d. %s", i+1, f.Title))
		for line := range strings.Lines(prose.Wrap(body, prose.Columns-len(indent)) + "\n") {
			fmt.Fprint(out, indent, line)
		}
		if f.Command != "" {
			fmt.Fprintf(out, "%sTo see what a change would save:\n%s%s\n", indent, indent, f.Command)
		}
		fmt.Fprintln(out)
	}
}

func writeTotals(out io.Writer, job *diagnosis.Job) {
	writeFigures(out, []table.Row{
		{"Workflow runs", comma(job.Executions)},
		{"Events", comma(job.Events)},
		{"Local-activity markers", comma(job.LocalActivityMarkers)},
		{"Workflow task heartbeats", comma(job.WorkflowTaskHeartbeats)},
		{"Bytes, as protobuf", comma(job.Bytes)},
		{"Cloud Actions, estimated", comma(job.Actions)},
	})
}

func writeTimeline(out io.Writer, lines []history.Line, all bool) {
	hidden := len(lines) - 2*HistoryEnds
	for i, line := range lines {
		switch {
		case all || hidden <= HistoryEnds || i < HistoryEnds || i >= HistoryEnds+hidden:
			fmt.Fprintln(out, ansi.Truncate(line.String(), prose.Columns, "..."))
		case i == HistoryEnds:
			fmt.Fprintf(out, "     ... %s more events; --all lists them\n", comma(hidden))
		}
	}
}

func writeTypes(out io.Writer, counts history.Counts) {
	byType := eventsByType(counts)
	var rows []table.Row
	for _, name := range slices.SortedFunc(maps.Keys(byType), func(a, b string) int { return cmp.Or(byType[b]-byType[a], strings.Compare(a, b)) }) {
		rows = append(rows, table.Row{name, comma(byType[name])})
	}
	fmt.Fprintln(out)
	writeFigures(out, rows)
}

func writeFigures(out io.Writer, rows []table.Row) {
	t := NewTable(out)
	t.SetColumnConfigs([]table.ColumnConfig{{Number: 2, Align: text.AlignRight}})
	t.AppendRows(rows)
	t.Render()
}

func eventsByType(counts history.Counts) map[string]int {
	byName := map[string]int{}
	for eventType, count := range counts.ByType {
		byName[eventType.String()] = count
	}
	return byName
}

// historySummary is the object that lab history --json prints, without its timeline.
type historySummary struct {
	Findings               []diagnosis.Finding `json:"findings"`
	Executions             int                 `json:"executions"`
	Events                 int                 `json:"events"`
	LocalActivityMarkers   int                 `json:"local_activity_markers"`
	WorkflowTaskHeartbeats int                 `json:"workflow_task_heartbeats"`
	Bytes                  int                 `json:"history_bytes"`
	Actions                int                 `json:"actions"`
	ByType                 map[string]int      `json:"events_by_type"`
	Notes                  []string            `json:"notes"`
}

type historyEvent struct {
	ID      int64   `json:"id"`
	Seconds float64 `json:"seconds"`
	Type    string  `json:"type"`
	Detail  string  `json:"detail,omitempty"`
}

// HistoryJSON writes a job's findings and totals, and the whole timeline of its first run.
// It encodes one event at a time, because encoding/json would hold all of the text in memory, twice.
func HistoryJSON(out io.Writer, job *diagnosis.Job) error {
	summary, err := json.MarshalIndent(historySummary{
		Findings: job.Findings(), Executions: job.Executions, Events: job.Events, LocalActivityMarkers: job.LocalActivityMarkers,
		WorkflowTaskHeartbeats: job.WorkflowTaskHeartbeats, Bytes: job.Bytes, Actions: job.Actions,
		ByType: eventsByType(job.Counts), Notes: job.Notes(),
	}, "", "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s,\n  \"timeline\": [", bytes.TrimSuffix(summary, []byte("\n}")))
	separator := ""
	for _, line := range job.Timeline {
		event, err := json.Marshal(historyEvent{line.ID, line.Elapsed.Seconds(), line.Type, line.Detail})
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n    %s", separator, event)
		separator = ","
	}
	_, err = fmt.Fprint(out, "\n  ]\n}\n")
	return err
}
