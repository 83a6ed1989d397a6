package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"

	"temporallab/lab/history"
	"temporallab/lab/history/historyfile"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
)

// historyEnds is how many events are shown at each end of a long timeline.
const historyEnds = 50

func init() {
	var asJSON, all bool
	cmd := &cobra.Command{
		Use:   "history FILE",
		Short: "Show what is in a saved event history, and what it costs",
		Long: fmt.Sprintf(`Prints a history's timeline, events by type, local-activity markers, bytes and
estimated Temporal Cloud Actions. FILE is what a failed step saves, the Web UI's
download, or the output of "temporal workflow show -o json", from any SDK and of
up to %d MB. A FILE of - is standard input.`, historyfile.MaxBytes/1_000_000),
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := historyRead(cmd.Context(), args[0])
			if err != nil {
				return fmt.Errorf("cannot read %s:\n%s", history.Printable(args[0]), prose.Wrap(err.Error(), prose.Columns))
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			if asJSON {
				err = historyWriteJSON(out, file)
			} else {
				historyWriteTimeline(out, file.Timeline(), all)
				historyWriteTotals(out, historySum(file))
			}
			return errors.Join(err, out.Flush())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.Flags().BoolVar(&all, "all", false, fmt.Sprintf("list every event, not just the first and last %d", historyEnds))
	root.AddCommand(cmd)
}

// historyRead gives way to Ctrl-C, since a pipe or a terminal may never end.
func historyRead(ctx context.Context, path string) (historyfile.File, error) {
	var file historyfile.File
	done := make(chan error, 1)
	go func() {
		var err error
		file, err = historyOpen(path)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return historyfile.File{}, ctx.Err()
	case err := <-done:
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // the caller names the file
		}
		return file, err
	}
}

func historyOpen(path string) (historyfile.File, error) {
	if path == "-" {
		return historyfile.Read(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return historyfile.File{}, err
	}
	defer func() { _ = file.Close() }()
	return historyfile.Read(file)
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

func historySum(file historyfile.File) historyTotals {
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

func historyWriteTimeline(out io.Writer, lines []history.Line, all bool) {
	hidden := len(lines) - 2*historyEnds
	for i, line := range lines {
		switch {
		case all || hidden < 2 || i < historyEnds || i >= historyEnds+hidden:
			fmt.Fprintln(out, ansi.Truncate(line.String(), prose.Columns, "..."))
		case i == historyEnds:
			fmt.Fprintf(out, "     ... %s more events; --all lists them\n", comma(hidden))
		}
	}
}

func historyWriteTotals(out io.Writer, totals historyTotals) {
	t := report.NewTable(out)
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

func historyWriteJSON(out io.Writer, file historyfile.File) error {
	type event struct {
		ID      int64   `json:"id"`
		Seconds float64 `json:"seconds"`
		Type    string  `json:"type"`
		Detail  string  `json:"detail,omitempty"`
	}
	report := struct {
		historyTotals
		Timeline []event `json:"timeline"`
	}{historyTotals: historySum(file)}
	for _, line := range file.Timeline() {
		report.Timeline = append(report.Timeline, event{line.ID, line.Elapsed.Seconds(), line.Type, line.Detail})
	}
	return writeJSON(out, report)
}
