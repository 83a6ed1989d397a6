package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/diagnosis"
	"temporallab/lab/internal/prose"
)

func jobIn(t *testing.T, path string) *diagnosis.Job {
	job := &diagnosis.Job{}
	require.NoError(t, job.ReadFiles([]string{path}, func(int, int) {}))
	return job
}

func TestFindingsComeFirst(t *testing.T) {
	var out strings.Builder
	History(&out, jobIn(t, "../diagnosis/testdata/slow-work-left-local.json.gz"), false)
	require.Regexp(t, `(?s)^\S*1. A local activity is slow.*RenderInvoice.*See lesson 1, step \d+.*Events.*WorkflowExecutionStarted`, out.String())
}

func TestHistoryJSON(t *testing.T) {
	var text bytes.Buffer
	require.NoError(t, HistoryJSON(&text, jobIn(t, "../../history/historyfile/testdata/checkout.json")))
	require.Contains(t, text.String(), `"findings": []`)
	var report struct {
		Events, Actions int
		Markers         int `json:"local_activity_markers"`
		Timeline        []struct{ Detail string }
	}
	require.NoError(t, json.Unmarshal(text.Bytes(), &report))
	require.Equal(t, []int{13, 2, 3}, []int{report.Events, report.Markers, report.Actions})
	require.Equal(t, "PriceCart (Price the cart)", report.Timeline[5].Detail)
}

func TestHistoryFitsTheTerminal(t *testing.T) {
	events := make([]string, 300)
	for i := range events {
		events[i] = fmt.Sprintf(`{"eventId": %d, "eventType": "WorkflowExecutionSignaled",
			"workflowExecutionSignaledEventAttributes": {"signalName": "\u001b[2J%s"}}`, i+1, strings.Repeat("口", 60))
	}
	path := filepath.Join(t.TempDir(), "signals.json")
	require.NoError(t, os.WriteFile(path, []byte(`{"events": [`+strings.Join(events, ",")+`]}`), 0o600))

	for all, shown := range map[bool]int{false: 2 * HistoryEnds, true: len(events)} {
		var out strings.Builder
		History(&out, jobIn(t, path), all)
		require.Equal(t, shown, strings.Count(out.String(), "s  WorkflowExecutionSignaled"))
		require.Equal(t, !all, strings.Contains(out.String(), "280 more events"))
		require.Contains(t, out.String(), "had not ended")
		require.NotContains(t, out.String(), "\x1b[2J")
		for line := range strings.Lines(out.String()) {
			require.LessOrEqual(t, ansi.StringWidth(line), prose.Columns, line)
		}
	}
}
