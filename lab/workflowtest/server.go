// Package workflowtest tests Temporal workflows on a real server. Use it for
// what the SDK's testsuite cannot show: what a history holds and costs, whether
// it replays, and what happens when a worker dies.
//
//	server := workflowtest.NewServer(t)
//	server.StartWorker(mailer)
//	run, err := server.Client.ExecuteWorkflow(server.Context, options, SendNewsletter, readers)
//	require.NoError(t, err)
//	require.NoError(t, run.Get(server.Context, nil))
//
//	histories := server.Histories(run.GetID())
//	require.NoError(t, workflowtest.Budget{Events: 11}.Check(histories...))
//	require.NoError(t, workflowtest.Replay(mailer, histories...))
//
// NewProgram shows how to kill a worker.
//
// The server is the temporal CLI on PATH, version 1.6 or later. Tests never read
// TEMPORAL_ADDRESS or a profile, so they cannot reach a real cluster. No process
// outlives the test binary, even if that is killed.
package workflowtest

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"temporallab/lab/history"
	"temporallab/lab/internal/harness"
)

// Server is a Temporal server that belongs to one test. Its methods fail the
// test as t.Fatal does, so call them from the test's goroutine.
type Server struct {
	// Address is on loopback, and Client is connected to its namespace "default".
	Address string
	Client  client.Client

	// Context ends when waiting is of no more use: the server or a worker process
	// has crashed, go test's timeout is near, or the test is over.
	Context context.Context

	t      *testing.T
	cancel context.CancelCauseFunc
}

// NewServer starts a server, which stops when the test ends. It has a
// production server's limits, but not its pauses, and keeps nothing on disk.
// If there is no server to start, the test fails: it is not skipped.
func NewServer(t *testing.T) *Server {
	t.Helper()
	if harness.IsWorker() {
		t.Fatal("workflowtest: call NewProgram before NewServer, in the same test")
	}
	ctx, release := harness.TestContext(t.Deadline())
	t.Cleanup(release)
	var options harness.ServerOptions
	if programs.of(t) > 0 {
		options.WorkflowTaskTimeout = harness.KillTaskTimeout
	}
	process, err := harness.StartForTests(ctx, options)
	if err != nil {
		t.Fatal("workflowtest:", err)
	}
	t.Cleanup(process.Stop)

	s := &Server{Address: process.Address, t: t}
	s.Context, s.cancel = context.WithCancelCause(ctx)
	go func() {
		<-process.Done()
		if s.Context.Err() == nil {
			s.cancel(process.Check())
		}
	}()
	// The SDK would only say "context canceled".
	t.Cleanup(func() {
		if cause := context.Cause(s.Context); cause != nil {
			t.Error("workflowtest:", cause, s.describeOpenWorkflows())
		}
		s.cancel(nil)
	})
	s.Client = s.dial(client.Options{})
	return s
}

func (s *Server) dial(options client.Options) client.Client {
	s.t.Helper()
	c, err := client.DialContext(s.Context, connection(options, s.Address))
	require.NoError(s.t, err, "connect to the test's server")
	s.t.Cleanup(c.Close)
	return c
}

// connection points options at a test's server, whatever they pointed at before.
func connection(options client.Options, address string) client.Options {
	options.HostPort, options.Namespace = address, client.DefaultNamespace
	options.Credentials, options.ConnectionOptions = nil, client.ConnectionOptions{}
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	return options
}

// Histories returns every history that a workflow has led to so far. Its first
// run comes first, then its children and the runs that it continued as, and
// theirs in turn. If the ID was used more than once, the last start counts.
func (s *Server) Histories(workflowID string) []history.Run {
	s.t.Helper()
	described, err := s.Client.DescribeWorkflow(s.Context, workflowID, "")
	require.NoError(s.t, err, "find the workflow %q", workflowID)
	runs, err := history.Fetch(s.Context, s.Client, workflowID, described.RawResponse.GetWorkflowExecutionInfo().GetFirstRunId())
	require.NoError(s.t, err)
	return runs
}
