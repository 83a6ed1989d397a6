package labtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/temporalproto"

	"temporallab/lab/history"
	"temporallab/lab/internal/explain"
)

// evidence is the end of the latest workflow's history, for a failure.
func (srv *Server) evidence() string {
	run := srv.latestRun()
	if run == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(srv.Context, 2*time.Second)
	defer cancel()
	latest, which, err := run.runToShow(ctx)
	if err != nil {
		return fmt.Sprint("The history could not be read: ", err)
	}

	var lines []string
	for _, line := range latest.Timeline() {
		if routine := strings.HasPrefix(line.Type, "WorkflowTask") && line.Detail == ""; !routine {
			lines = append(lines, " "+explain.Clip(line.String(), width-1))
		}
	}
	const shown = 6
	lines = lines[max(len(lines)-shown, 0):]
	if description, err := srv.Client.DescribeWorkflow(ctx, run.ID, ""); err == nil {
		for _, pending := range description.RawResponse.GetPendingActivities() {
			if failure := pending.GetLastFailure().GetMessage(); failure != "" {
				lines = append(lines, fmt.Sprintf("%s is on attempt %d, after: %s",
					pending.GetActivityType().GetName(), pending.GetAttempt(), cmp.Or(explain.Meaning(failure), explain.Plainly(failure))))
				break
			}
		}
	}
	return fmt.Sprintf("%s ends like this (workflow tasks left out):\n%s\n%s", which, strings.Join(lines, "\n"), srv.save(latest))
}

// runToShow picks the run of a chain to show: the first if it was asked to cancel, or else the last.
func (r *Run) runToShow(ctx context.Context) (run history.Run, which string, err error) {
	run, err = history.FetchRun(ctx, r.server.Client, r.ID, r.firstRunID)
	switch {
	case err != nil || len(run.OfType(enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW)) == 0:
		return run, "The history", err
	case len(run.OfType(enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_CANCEL_REQUESTED)) > 0:
		return run, "The run that was cancelled", nil
	}
	run, err = history.FetchRun(ctx, r.server.Client, r.ID, "")
	return run, "The last run of the chain", err
}

// save writes a history in the format that Temporal's UI imports.
func (srv *Server) save(run history.Run) string {
	text, err := temporalproto.CustomJSONMarshalOptions{Indent: "  "}.Marshal(run.History)
	if err != nil {
		return fmt.Sprint("It could not be saved: ", err)
	}
	file, err := os.CreateTemp("", fmt.Sprintf("step%02d-*.json", srv.step.heading.Number))
	if err == nil {
		_, err = file.Write(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Sprint("It could not be saved: ", err)
	}
	return `  All of it: go tool lab history "` + file.Name() + `"`
}
