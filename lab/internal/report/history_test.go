package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/require"

	"temporallab/lab/history/historyfile"
	"temporallab/lab/internal/prose"
)

func TestHistoryJSON(t *testing.T) {
	file, err := historyfile.Open("../../history/historyfile/testdata/checkout.json")
	require.NoError(t, err)
	text, err := json.Marshal(SummarizeHistory(file))
	require.NoError(t, err)
	var report struct {
		Events, Actions int
		Markers         int `json:"local_activity_markers"`
		Timeline        []struct{ Detail string }
	}
	require.NoError(t, json.Unmarshal(text, &report))
	require.Equal(t, []int{13, 2, 3}, []int{report.Events, report.Markers, report.Actions})
	require.Equal(t, "PriceCart (Price the cart)", report.Timeline[5].Detail)
}

func TestHistoryFitsTheTerminal(t *testing.T) {
	events := make([]string, 300)
	for i := range events {
		events[i] = fmt.Sprintf(`{"eventId": %d, "eventType": "WorkflowExecutionSignaled",
			"workflowExecutionSignaledEventAttributes": {"signalName": "\u001b[2J%s"}}`, i+1, strings.Repeat("口", 60))
	}
	file, err := historyfile.Parse([]byte(`{"events": [` + strings.Join(events, ",") + `]}`))
	require.NoError(t, err)

	for all, shown := range map[bool]int{false: 2 * HistoryEnds, true: len(events)} {
		var out strings.Builder
		writeTimeline(&out, file.Timeline(), all)
		require.Equal(t, shown, strings.Count(out.String(), "Signaled"))
		require.Equal(t, !all, strings.Contains(out.String(), "200 more events"))
		writeTotals(&out, sumHistory(file))
		require.Contains(t, out.String(), "had not ended")
		require.NotContains(t, out.String(), "\x1b")
		for line := range strings.Lines(out.String()) {
			require.LessOrEqual(t, ansi.StringWidth(line), prose.Columns, line)
		}
	}
}
