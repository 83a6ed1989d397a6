package workflowtest

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"temporallab/lab/internal/harness"
)

// Program is a worker that runs in a process of its own, so that a test can kill it.
type Program[Config any] struct {
	t      *testing.T
	number int // among its test's programs
}

// NewProgram describes a worker process. Call it first in the test, before NewServer:
//
//	program := workflowtest.NewProgram(t, func(outbox string) workflowtest.Worker { ... })
//	server := workflowtest.NewServer(t)
//	first := program.Start(server, outbox)
//	// Start the workflow, and wait for the right moment with AwaitHeartbeat.
//	first.Kill()
//	program.Start(server, outbox)
//
// The process is the test binary, run again for this test alone. There, NewProgram
// calls describe, runs that worker and never returns. So TestMain, and whatever
// comes before NewProgram, also run in each worker process.
//
// The processes share no memory. Keep what a fake records in a file, a database
// or an httptest.Server, and say where in Config, which travels as JSON.
//
// In a test with a Program, the default timeout of a workflow task is 1 second
// instead of 10, because nothing else frees a task that a dead worker holds. That
// can add events, so check budgets in another test.
func NewProgram[Config any](t *testing.T, describe func(Config) Worker) *Program[Config] {
	t.Helper()
	p := &Program[Config]{t, programs.add(t)}
	if !harness.IsWorker() {
		return p
	}
	parent, err := findParent()
	require.NoError(t, err)
	if settings := parent.Config; settings.Test == t.Name() && settings.Program == p.number {
		var config Config
		require.NoError(t, json.Unmarshal(settings.Config, &config))
		w := describe(config)
		options := harness.TuneForTests(w.Options)
		options.StickyScheduleToStartTimeout = harness.KillStickyTimeout
		require.NoError(t, parent.RunWorker(connection(w.Client, settings.Address), w.TaskQueue, options, w.Register))
		os.Exit(0)
	}
	return p
}

type processSettings struct {
	Address string
	Test    string
	Program int
	Config  json.RawMessage // another program of the test may have another type
}

var findParent = sync.OnceValues(harness.FindParent[processSettings, struct{}])

// Start starts a worker process, and waits until it runs. It is killed when the
// test ends. If it ends by itself, the test fails with what it printed.
func (p *Program[Config]) Start(s *Server, config Config) *Process {
	s.t.Helper()
	encoded, err := json.Marshal(config)
	require.NoError(s.t, err)
	cmd, err := harness.TestBinary("-test.run=^" + strings.ReplaceAll(regexp.QuoteMeta(p.t.Name()), "/", "$/^") + "$")
	require.NoError(s.t, err)
	w, err := harness.WorkerCommand[processSettings, struct{}]{
		Cmd:    cmd,
		Config: processSettings{s.Address, p.t.Name(), p.number, encoded},
		OnExit: func(exit *harness.ExitError) { s.cancel(exit) },
	}.Start(s.Context)
	if err != nil {
		s.t.Fatal("workflowtest:", err)
	}
	s.t.Cleanup(w.Kill)
	return &Process{s, w}
}

// Process is a running Program.
type Process struct {
	server *Server
	worker *harness.Worker
}

// Kill ends the process as kill -9 does. In production the server would then
// wait for each activity's heartbeat or start-to-close timeout. Here those
// attempts fail at once, with an ApplicationError of the type "WorkerKilled".
// As after a timeout, the retry policy says whether another attempt follows, and
// that gets the last heartbeat that arrived. It does not wait for the policy's interval.
func (p *Process) Kill() {
	p.worker.Kill()
	p.skipTimeouts()
}

// Stop calls the worker's Stop, as a deployment does, and waits for the process
// to end. Any attempt that it leaves unfinished then fails as after Kill.
func (p *Process) Stop() {
	p.worker.BeginStop()
	select {
	case <-p.worker.Done():
	case <-p.server.Context.Done():
	}
	p.Kill()
}

func (p *Process) skipTimeouts() {
	s := p.server
	go harness.SkipTimeouts(s.Context, s.Client, client.DefaultNamespace, p.worker.Identity, func() (ids []string) {
		// What an error or the list's delay hides is found the next time.
		open, _ := s.Client.ListOpenWorkflow(s.Context, &workflowservice.ListOpenWorkflowExecutionsRequest{})
		for _, info := range open.GetExecutions() {
			ids = append(ids, info.GetExecution().GetWorkflowId())
		}
		return ids
	})
}

// programs counts each running test's calls of NewProgram. A worker process
// counts the same way, and so knows which of them it is.
var programs = programCounts{counts: map[*testing.T]int{}}

type programCounts struct {
	mu     sync.Mutex
	counts map[*testing.T]int
}

func (p *programCounts) add(t *testing.T) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.counts[t]++
	return p.counts[t]
}

func (p *programCounts) of(t *testing.T) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.counts[t]
}
