package history_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/history"
)

func TestAMarkersLineNamesItsLocalActivity(t *testing.T) {
	withDetail := func(name, key, value, more string) string {
		encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
		return fmt.Sprintf(`MarkerRecorded {"markerName": %q, "details": {%q: {"payloads": [{"metadata": {"encoding": %q}, "data": %q}]}}%s}`,
			name, key, encode("json/plain"), encode(value), more)
	}
	run := runOf(t,
		withDetail("LocalActivity", "data", `{"ActivityType": "InGo"}`, ""),
		withDetail("LocalActivity", "type", `"InJava"`, `, "failure": {"message": "no disk"}`),
		withDetail("core_local_activity", "data", `{"activity_type": "in_python"}`, ""),
		withDetail("LocalActivity", "data", "\x00encrypted", ""),
		withDetail("SideEffect", "data", `{"ActivityType": "a value"}`, ""),
	)
	var details []string
	for _, line := range run.Timeline() {
		details = append(details, line.Detail)
	}
	require.Equal(t, []string{"InGo", "InJava failed: no disk", "in_python", "LocalActivity", "SideEffect"}, details)
	require.Equal(t, 4, history.Count(run).LocalActivityMarkers)
}

func TestNamesStayText(t *testing.T) {
	run := runOf(t, "WorkflowExecutionStarted", `+1500ms WorkflowExecutionSignaled {"signalName": "é\u001b[2J\n\u009b\u202e口"}`)
	require.Equal(t, "   2    1.500s  WorkflowExecutionSignaled é\ufffd[2J \ufffd\ufffd口", run.Timeline()[1].String())
}
