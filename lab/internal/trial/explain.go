package trial

import (
	"cmp"
	"context"
	"errors"
	"strings"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/host"
	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/harness"
)

// problem is why an answer did not run to its end, in words for the learner.
type problem string

func (p problem) Error() string { return string(p) }

// explainNotice returns "" for a failure that the run may get over. No retry
// fixes the others, so waiting would teach nothing.
func explainNotice(notice host.Notice) problem {
	if explain.IsDeadlock(notice.Message) {
		return "" // the deadlock detector also fires on a busy machine, and then the retry works
	}
	panicked := ""
	if notice.Kind == host.TaskFailed {
		panicked = explain.Panic(notice.Message, notice.Stack)
	}
	if panicked != "" {
		panicked += "\n\n" + explain.StuckWorkflow
	}
	return problem(cmp.Or(explain.Meaning(notice.Message), panicked))
}

func workflowEnded(err error) bool { return errors.As(err, new(*temporal.WorkflowExecutionError)) }

// explainEnd turns a workflow's failure into a problem, and leaves other errors as they are.
func (r *run) explainEnd(ctx context.Context, e execution, err error) error {
	switch {
	case !workflowEnded(err):
		return err
	case errors.As(err, new(*temporal.TerminatedError)):
		// The SDK's error says only "terminated". The reason is in the last event.
		last := r.target.client.GetWorkflowHistory(ctx, e.workflowID, "", false, enumspb.HISTORY_EVENT_FILTER_TYPE_CLOSE_EVENT)
		reason := "no reason was given"
		if last.HasNext() {
			event, _ := last.Next() // nil gives no reason
			reason = cmp.Or(event.GetWorkflowExecutionTerminatedEventAttributes().GetReason(), reason)
		}
		return problem(explain.Error("The workflow was terminated", reason))
	case strings.Contains(err.Error(), harness.WorkerKilled):
		return problem("The workflow failed: an activity ran out of attempts, and each kill or stop uses one up.")
	}
	return problem(explain.Error("The workflow failed", err.Error()))
}
