package workflowtest

import (
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/internal/harness"
)

// Worker describes the worker under test.
//
// Give it the options that it has in production. A test changes only these: a
// workflow's panic fails the workflow, heartbeats are sent every 20 ms at most,
// and the deadlock detector waits 5 seconds.
type Worker struct {
	TaskQueue string
	Options   worker.Options
	Register  func(worker.Registry) // the workflows, and the activities with their fakes

	// Client is for a data converter, context propagators or a logger. The
	// address, the namespace and the credentials are ignored. By default nothing is logged.
	Client client.Options
}

// StartWorker runs a worker in the test's own process, until the test ends.
func (s *Server) StartWorker(w Worker) {
	s.t.Helper()
	running := worker.New(s.dial(w.Client), w.TaskQueue, harness.TuneForTests(w.Options))
	w.Register(running)
	require.NoError(s.t, running.Start(), "start the worker")
	s.t.Cleanup(running.Stop)
}
