package labtest

import (
	"context"
	"errors"
	"os"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/harness"
	"temporallab/lab/sim"
)

// Process is the learner's worker in a process of its own. The world stays in
// the test's process, so the ledger outlives the worker.
type Process struct {
	server *Server
	worker *harness.Worker
}

// processConfig tells a worker process where everything is.
type processConfig struct{ Server, Namespace, World string }

// SpawnWorker starts a worker process, until the step ends. Workflows that are
// started after it have a workflow task timeout of one second.
func (srv *Server) SpawnWorker(world sim.World) *Process {
	s := srv.step
	defer s.waitFor("a worker process to start")()
	w, err := srv.spawn(world)
	if exit, ok := errors.AsType[*harness.ExitError](err); ok {
		s.Failf("%s", explain.Exit(exit.Status, exit.Output))
	} else if err != nil {
		if srv.Context.Err() == nil { // or else the step has failed already
			s.blameMachine("A worker process could not be started, and "+explain.NotToBlame+" for this:\n\n%v", err)
		}
		s.FailNow()
	}
	s.cleanup(w.Kill)
	srv.mu.Lock()
	defer srv.mu.Unlock()
	srv.spawned = true
	return &Process{srv, w}
}

func (srv *Server) spawn(world sim.World) (*harness.Worker, error) {
	listener, err := sim.Serve(world, 0)
	if err != nil {
		return nil, err
	}
	srv.step.cleanup(func() { _ = listener.Close() })
	cmd, err := selfAs("worker")
	if err != nil {
		return nil, err
	}
	cmd.Stdout = os.Stdout
	return harness.WorkerCommand[processConfig, Report]{
		Cmd:      cmd,
		Config:   processConfig{Server: srv.address, Namespace: srv.namespace, World: listener.Addr().String()},
		OnReport: func(report Report) error { return srv.step.handle(srv.Context, report) },
		OnExit:   func(exit *harness.ExitError) { srv.step.fail(explain.Exit(exit.Status, exit.Output)) },
	}.Start(srv.Context)
}

// Kill ends the worker as kill -9 does. Its activities' attempts are then
// failed at once, where in production they would wait for their timeouts.
func (p *Process) Kill() {
	p.worker.Kill()
	if srv, run := p.server, p.server.latestRun(); run != nil {
		go harness.SkipTimeouts(srv.Context, srv.Client, srv.namespace, p.worker.Identity, func() []string { return []string{run.ID} })
	}
}

// Stop calls the worker's Stop, as a deployment's SIGTERM does, and waits for
// the process to end. during, if not nil, runs while the worker is stopping.
func (p *Process) Stop(during func()) {
	defer p.server.step.waitFor("the worker to stop")()
	p.worker.BeginStop()
	if during != nil {
		during()
	}
	<-p.worker.Done()
	p.Kill() // for the attempts that it left unfinished
}

// runWorkerProcess is the other end of SpawnWorker.
func runWorkerProcess() error {
	parent, err := harness.FindParent[processConfig, Report]()
	if err != nil {
		return err
	}
	config := parent.Config
	world, err := sim.Dial(config.World)
	if err != nil {
		return err
	}
	p := newProbe(func(_ context.Context, report Report) error { return parent.Report(report) })
	p.fastRetries = true
	options := workerOptions(p)
	options.StickyScheduleToStartTimeout = harness.KillStickyTimeout
	return parent.RunWorker(client.Options{HostPort: config.Server, Namespace: config.Namespace, Logger: logger()},
		lesson.TaskQueue, options, func(r worker.Registry) { lesson.Register(r, world) })
}
