package labtest

import (
	"context"
	"crypto/rand"
	"sync"
	"testing"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/worker"
	"google.golang.org/protobuf/types/known/durationpb"

	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/stepreport"
	"temporallab/lab/sim"
)

// Server is a step's own namespace on a real Temporal server.
type Server struct {
	// Client is connected to that namespace, and Context ends with the step.
	Client  client.Client
	Context context.Context

	step      *Step
	address   string
	namespace string
	metrics   *counters

	mu      sync.Mutex
	runs    []*Run
	spawned bool // some worker is a process of its own, and may be killed
}

// OnServer runs a step against a real server, which is private to this test
// run. If there is none to be had, the step fails and says what to do.
func OnServer(t *testing.T, title, edit string, body func(*Step, *Server)) {
	runStep(t, stepreport.OnServer, title, edit, func(s *Step) {
		s.waitingForKit.Store(true)
		srv, err := connect(t, s)
		if err != nil {
			s.blameMachine("This step needs a Temporal server, and "+explain.NotToBlame+" for this:\n\n%v\n\n"+
				"Run `go tool lab setup`. It builds the server once, which takes a few minutes and the Go module "+
				"proxy, and it keeps what is built so far. Or put the temporal CLI on your PATH.", err)
			return
		}
		s.waitingForKit.Store(false)
		body(s, srv)
	})
}

func connect(t *testing.T, s *Step) (*Server, error) {
	address, err := s.useServer(t)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.cleanup(cancel)
	srv := &Server{Context: ctx, step: s, address: address, namespace: "step-" + rand.Text(), metrics: &counters{sums: map[string]int{}}}
	srv.Client, err = client.DialContext(ctx, client.Options{
		HostPort: srv.address, Namespace: srv.namespace, Logger: logger(), MetricsHandler: srv.metrics,
	})
	if err != nil {
		return nil, err
	}
	_, err = srv.Client.WorkflowService().RegisterNamespace(ctx, &workflowservice.RegisterNamespaceRequest{
		Namespace: srv.namespace, WorkflowExecutionRetentionPeriod: durationpb.New(24 * time.Hour),
	})
	if err != nil {
		return nil, err
	}
	s.probe.fastRetries = true
	s.mu.Lock()
	defer s.mu.Unlock()
	s.evidence = srv.evidence
	return srv, nil
}

// workerOptions are the learner's, watched by a probe.
func workerOptions(p *probe) worker.Options {
	options := lesson.WorkerOptions()
	options.Interceptors = append([]interceptor.WorkerInterceptor{p}, options.Interceptors...)
	return harness.TuneForTests(options)
}

// StartWorker starts the learner's worker in this process, until the step
// ends. Any extra functions register what the step brings along.
func (srv *Server) StartWorker(world sim.World, extra ...func(worker.Registry)) {
	options := workerOptions(srv.step.probe)
	options.BackgroundActivityContext = srv.Context
	w := worker.New(srv.Client, lesson.TaskQueue, options)
	lesson.Register(w, world)
	for _, register := range extra {
		register(w)
	}
	srv.step.Must(w.Start())
	srv.step.cleanup(func() { go w.Stop() }) // it waits for its polls, and the next step need not
	srv.step.ticks.Add(1)
}

// Await polls until done reports true. what completes "The step was waiting
// for ...". The step fails if its latest workflow ends first.
func (srv *Server) Await(what string, done func() bool) {
	defer srv.step.waitFor(what)()
	for {
		run := srv.latestRun()
		ended := run != nil && run.hasEnded()
		if done() {
			return
		}
		if ended {
			srv.step.Must(run.err)
			srv.step.Failf("The workflow ended while the step was still waiting for %s.", what)
		}
		srv.step.stopIfOver()
		<-time.After(5 * time.Millisecond)
	}
}

// waitFor notes what to blame if the step stalls, until its result is called.
func (s *Step) waitFor(what string) (arrived func()) {
	note := func(what string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.waitingFor = what
		s.ticks.Add(1)
	}
	note(what)
	return func() { note("") }
}
