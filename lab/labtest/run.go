package labtest

import (
	"cmp"
	"fmt"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/client"

	"temporallab/lab/history"
	"temporallab/lab/internal/harness"
)

// Run is a workflow that a step started on the server.
type Run struct {
	ID string

	server     *Server
	firstRunID string
	ended      chan struct{}
	err        error
}

// Start starts a workflow on the lesson's task queue.
func (srv *Server) Start(workflow any, args ...any) *Run {
	return srv.StartWith(client.StartWorkflowOptions{}, workflow, args...)
}

// StartWith is Start with options. It fills in the ID and the task queue.
func (srv *Server) StartWith(options client.StartWorkflowOptions, workflow any, args ...any) *Run {
	srv.mu.Lock()
	options.ID = cmp.Or(options.ID, fmt.Sprint("workflow-", len(srv.runs)+1))
	switch {
	case options.WorkflowTaskTimeout != 0:
	case srv.spawned:
		options.WorkflowTaskTimeout = harness.KillTaskTimeout
	case debugging:
		options.WorkflowTaskTimeout = 2 * time.Minute // the most that the server allows
	}
	srv.mu.Unlock()
	options.TaskQueue = lesson.TaskQueue

	started, err := srv.Client.ExecuteWorkflow(srv.Context, options, workflow, args...)
	srv.step.Must(err)
	run := &Run{ID: started.GetID(), server: srv, firstRunID: started.GetRunID(), ended: make(chan struct{})}
	go func() {
		defer close(run.ended)
		run.err = started.Get(srv.Context, nil)
	}()
	srv.mu.Lock()
	defer srv.mu.Unlock()
	srv.runs = append(srv.runs, run)
	return run
}

func (srv *Server) latestRun() *Run {
	srv.mu.Lock()
	defer srv.mu.Unlock()
	if len(srv.runs) == 0 {
		return nil
	}
	return srv.runs[len(srv.runs)-1]
}

func (r *Run) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

// Wait waits for the workflow's last run to end, and decodes its result into
// the pointer, which may be nil.
func (r *Run) Wait(result any) error {
	defer r.server.step.waitFor("the workflow to end")()
	<-r.ended
	if r.err != nil || result == nil {
		return r.err
	}
	return r.server.Client.GetWorkflow(r.server.Context, r.ID, r.firstRunID).Get(r.server.Context, result)
}

// Histories returns the real histories as they stand: the first run's, then
// those of its children and continued runs.
func (r *Run) Histories() []history.Run {
	runs, err := history.Fetch(r.server.Context, r.server.Client, r.ID, r.firstRunID)
	r.server.step.Must(err)
	return runs
}

// PendingActivities returns the activities that the latest run is waiting for.
func (r *Run) PendingActivities() []*workflowpb.PendingActivityInfo {
	description, err := r.server.Client.DescribeWorkflow(r.server.Context, r.ID, "")
	r.server.step.Must(err)
	return description.RawResponse.GetPendingActivities()
}

// AwaitHeartbeat returns once the server holds a heartbeat that was recorded
// after the call, so its details cover everything that was done before.
func (r *Run) AwaitHeartbeat() *commonpb.Payloads {
	// The next to arrive may have been on its way already, and the one after it
	// may have been waiting in the SDK's throttle.
	const fresh = 3
	var latest *workflowpb.PendingActivityInfo
	arrivals := -1
	r.server.Await("a heartbeat to reach the server", func() bool {
		for _, pending := range r.PendingActivities() {
			if latest == nil || !pending.GetLastHeartbeatTime().AsTime().Equal(latest.GetLastHeartbeatTime().AsTime()) {
				latest = pending
				arrivals++
			}
		}
		return arrivals >= fresh
	})
	return latest.GetHeartbeatDetails()
}
