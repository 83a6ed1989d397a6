// Package diagnosis reads the histories of a whole job, from files or a cluster, and
// says what it costs and which step of the course would help. It keeps sums and
// extremes, and no events, so the size of the job hardly matters.
package diagnosis

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"
	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"

	"temporallab/lab/history"
)

// Job is what is known of some runs. The zero value has none.
type Job struct {
	history.Counts
	Timeline []history.Line // of the run that began first

	began     time.Time
	workflows map[string]*workflow // by type
	read      map[string]bool      // by run ID
	mentioned map[string]mention   // runs that others lead to, and that are not read, by run ID

	roots, repeats, unfinished int
	notes                      []string
	fromCluster                bool
}

// mention is a run that another run's history names.
type mention struct {
	workflowID string
	relation   relation
}

type relation int

const (
	child relation = iota
	nextRun
	earlierRun
)

// add takes one run. scan must pass its events to each, oldest first. Only a
// cluster needs the workflow's ID, which an old history does not hold.
func (j *Job) add(workflowID string, scan func(each func(*historypb.HistoryEvent)) error) error {
	var r *run
	err := scan(func(event *historypb.HistoryEvent) {
		if r == nil {
			r = j.begin(workflowID, event)
		}
		if !r.repeat {
			j.follow(workflowID, r, event)
		}
	})
	if r != nil && !r.repeat {
		r.end()
		j.Merge(r.counter.Counts)
		if !r.closed {
			j.unfinished++
		}
	}
	return err
}

func (j *Job) begin(workflowID string, first *historypb.HistoryEvent) *run {
	if j.workflows == nil {
		j.workflows, j.read, j.mentioned = map[string]*workflow{}, map[string]bool{}, map[string]mention{}
	}
	started := first.GetWorkflowExecutionStartedEventAttributes()
	runID := started.GetOriginalExecutionRunId()
	if runID != "" && j.read[runID] {
		j.repeats++
		return &run{repeat: true}
	}
	j.read[runID] = true
	delete(j.mentioned, runID)

	name := history.Printable(started.GetWorkflowType().GetName())
	if j.workflows[name] == nil {
		j.workflows[name] = newWorkflow(name)
	}
	r := newRun(j.workflows[name], first)
	if r.isFirst = j.Executions == 0 || r.began.Before(j.began); r.isFirst {
		j.began, j.Timeline = r.began, nil
	}
	switch {
	case r.continues:
		j.mention(started.GetContinuedExecutionRunId(), mention{workflowID, earlierRun})
	case started != nil && started.GetParentWorkflowExecution() == nil:
		j.roots++
	}
	return r
}

func (j *Job) follow(workflowID string, r *run, event *historypb.HistoryEvent) {
	r.add(event)
	if r.isFirst {
		j.Timeline = append(j.Timeline, history.LineOf(event, r.began))
	}
	if next, ok := history.LeadsTo(workflowID, event); ok {
		m := mention{next.WorkflowID, nextRun}
		if event.GetEventType() == enumspb.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED {
			m.relation = child
		}
		j.mention(next.RunID, m)
	}
}

func (j *Job) mention(runID string, m mention) {
	if !j.read[runID] {
		j.mentioned[runID] = m
	}
}

// Notes say what the figures leave out.
func (j *Job) Notes() []string {
	missing := map[relation]int{}
	for _, m := range j.mentioned {
		missing[m.relation]++
	}
	notes := slices.Clone(j.notes)
	note := func(n int, noun, format string) {
		if n > 0 {
			notes = append(notes, fmt.Sprintf(format, counted(n, noun)))
		}
	}
	note(missing[child], "child workflow", "Not counted: %s. Each child has a history of its own.")
	note(missing[nextRun], "workflow", "Not counted: the later runs of %s that continued as new.")
	note(missing[earlierRun], "workflow", "Not counted: the earlier runs of %s that continued as new.")
	if len(j.mentioned) > 0 && !j.fromCluster {
		notes = append(notes, "To count a whole job, name all its files, or its --workflow-id.")
	}
	note(j.unfinished, "run", "%s had not ended, or its end was not read.")
	note(j.repeats, "copy", "Not counted: %s of a run that was read already.")
	if j.roots > 1 {
		note(j.roots, "separate workflow", "The totals add up %s.")
	}
	return append(notes, "Activity heartbeats and queries are Actions too, but leave no event.")
}

func counted(n int, noun string) string { return comma(n) + " " + english.PluralWord(n, noun, "") }
