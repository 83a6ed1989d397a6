package workflowtest

import (
	"context"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/api/workflowservice/v1"

	"temporallab/lab/history"
	"temporallab/lab/internal/harness"
)

// describeOpenWorkflows says what the first few open workflows wait for. A dead server gives nothing.
func (s *Server) describeOpenWorkflows() string {
	if s.Client == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	open, _ := s.Client.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{Query: "ExecutionStatus = 'Running'", PageSize: 3})
	var text strings.Builder
	for _, execution := range open.GetExecutions() {
		id := execution.GetExecution().GetWorkflowId()
		fmt.Fprintf(&text, "\nThe workflow %q is still open, on the task queue %q.", id, execution.GetTaskQueue())
		if run, err := history.FetchRun(ctx, s.Client, id, ""); err == nil {
			fmt.Fprintf(&text, " Its last event is %s.", history.Summary(run.Events[len(run.Events)-1]))
		}
		activities, _, _ := harness.PendingActivities(ctx, s.Client, id)
		for _, a := range activities[:min(len(activities), 3)] {
			fmt.Fprintf(&text, "\n  %s is at attempt %d. Its last failure: %q", a.GetActivityType().GetName(), a.GetAttempt(), a.GetLastFailure().GetMessage())
		}
	}
	return text.String()
}
