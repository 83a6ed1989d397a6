package history_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"temporallab/lab/history"
)

// runOf builds a run from events written as "Type", "Type {attributes}" or
// "+8s Type {attributes}", which comes that long after the one before.
func runOf(t *testing.T, events ...string) history.Run {
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	objects := make([]string, len(events))
	for i, event := range events {
		if strings.HasPrefix(event, "+") {
			var pause string
			pause, event, _ = strings.Cut(event, " ")
			duration, err := time.ParseDuration(pause)
			require.NoError(t, err)
			now = now.Add(duration)
		}
		name, attributes, ok := strings.Cut(event, " ")
		if !ok {
			attributes = "{}"
		}
		objects[i] = fmt.Sprintf(`{"eventId": %d, "eventTime": %q, "eventType": %q, "%sEventAttributes": %s}`,
			i+1, now.Format(time.RFC3339Nano), name, strings.ToLower(name[:1])+name[1:], attributes)
	}
	h, err := client.HistoryFromJSON(strings.NewReader(`{"events": [`+strings.Join(objects, ",")+`]}`), client.HistoryJSONOptions{})
	require.NoError(t, err)
	return history.Run{History: h}
}

func marker(name string, task int) string {
	return fmt.Sprintf(`MarkerRecorded {"markerName": %q, "workflowTaskCompletedEventId": %d}`, name, task)
}

func TestActionsFollowTemporalsList(t *testing.T) {
	const (
		start     = "WorkflowExecutionStarted"
		parent    = `"parentWorkflowExecution": {"workflowId": "parent"}`
		continued = `"continuedExecutionRunId": "earlier"`
		scheduled = `"searchAttributes": {"indexedFields": {"TemporalScheduledById": {}}}`
		upsert    = `UpsertWorkflowSearchAttributes {"searchAttributes": {"indexedFields": {%s}}}`
		metered   = `WorkflowTaskCompleted {"meteringMetadata": {"nonfirstLocalActivityExecutionAttempts": %d}}`
		reset     = `WorkflowTaskFailed {"cause": "ResetWorkflow"}`
	)
	for name, c := range map[string]struct {
		want   int
		events []string
	}{
		"a start":                         {1, []string{start, "WorkflowTaskScheduled", "WorkflowExecutionContinuedAsNew"}},
		"a child, in its parent":          {2, []string{"StartChildWorkflowExecutionInitiated", "ChildWorkflowExecutionStarted"}},
		"a child, in itself":              {0, []string{start + " {" + parent + "}"}},
		"a child that continued":          {1, []string{start + " {" + parent + "," + continued + "}"}},
		"a schedule's start":              {3, []string{start + " {" + scheduled + "}"}},
		"its next run":                    {1, []string{start + " {" + scheduled + "," + continued + "}"}},
		"each attempt":                    {3, []string{"ActivityTaskScheduled", `ActivityTaskStarted {"attempt": 3}`}},
		"a timer":                         {1, []string{"TimerStarted", "TimerFired"}},
		"a signal":                        {2, []string{start, "WorkflowTaskScheduled", "WorkflowExecutionSignaled"}},
		"a signal with its start":         {1, []string{start, "WorkflowExecutionSignaled"}},
		"a signal, in its sender":         {0, []string{"SignalExternalWorkflowExecutionInitiated"}},
		"an update":                       {1, []string{"WorkflowExecutionUpdateAccepted", "WorkflowExecutionUpdateCompleted"}},
		"a Nexus operation, cancelled":    {2, []string{"NexusOperationScheduled", "NexusOperationCancelRequested"}},
		"the markers of each task":        {2, []string{marker("LocalActivity", 4), marker("LocalActivity", 4), marker("SideEffect", 9)}},
		"versioning":                      {0, []string{marker("Version", 4), marker("core_patch", 9), fmt.Sprintf(upsert, `"TemporalChangeVersion": {}`)}},
		"an upsert":                       {1, []string{fmt.Sprintf(upsert, `"A": {}, "B": {}`)}},
		"local retries, up to 100 a task": {103, []string{fmt.Sprintf(metered, 3), fmt.Sprintf(metered, 500)}},
		"a reset, and what follows":       {2, []string{start, "TimerStarted", marker("LocalActivity", 4), reset, "TimerStarted"}},
		"a failed task":                   {1, []string{start, "WorkflowTaskFailed"}},
	} {
		require.Equal(t, c.want, history.Count(runOf(t, c.events...)).Actions, name)
	}
}

func TestWorkflowTaskHeartbeats(t *testing.T) {
	const scheduled = `WorkflowTaskScheduled {"startToCloseTimeout": "10s"}`
	for name, c := range map[string]struct {
		want  int
		after []string
	}{
		"held, and renewed":             {1, []string{"+8s WorkflowTaskCompleted", scheduled}},
		"with a command and a signal":   {1, []string{"+8s WorkflowTaskCompleted", "TimerStarted", "WorkflowExecutionSignaled", scheduled}},
		"twice":                         {2, []string{"+8s WorkflowTaskCompleted", scheduled, "WorkflowTaskStarted", "+8s WorkflowTaskCompleted", scheduled}},
		"an update during a quick task": {0, []string{"+5ms WorkflowTaskCompleted", scheduled}},
		"a slow task, then a timer":     {0, []string{"+9s WorkflowTaskCompleted", "TimerStarted", "+1s TimerFired", scheduled}},
		"a timeout":                     {0, []string{"+10s WorkflowTaskTimedOut", scheduled}},
	} {
		run := runOf(t, append([]string{scheduled, "WorkflowTaskStarted"}, c.after...)...)
		require.Equal(t, c.want, history.Count(run).WorkflowTaskHeartbeats, name)
	}
}
