package labtest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/rpc"
	"os"
	"sync/atomic"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/failover"
	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/proc"
	"temporallab/lab/sim"
)

// Process is the learner's worker in a process of its own. The world stays in
// the test's process, so the ledger outlives the worker.
type Process struct {
	server   *Server
	process  *proc.Process
	identity string
	stdin    io.WriteCloser
	expected atomic.Bool // the step itself is ending it
}

// processConfig tells a worker process where everything is.
type processConfig struct {
	Server, Namespace, World, Step, Identity string
}

// SpawnWorker starts a worker process, until the step ends. Workflows that are
// started after it have a workflow task timeout of one second.
func (srv *Server) SpawnWorker(world sim.World) *Process {
	s := srv.step
	must := func(err error) {
		if err != nil {
			s.Failf("A worker process could not be started, and "+explain.NotToBlame+" for this:\n\n%v", err)
		}
	}
	worldListener, err := sim.Serve(world, 0)
	must(err)
	s.cleanup(func() { _ = worldListener.Close() })
	stepListener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	s.cleanup(func() { _ = stepListener.Close() })

	cmd, err := selfAs("worker")
	must(err)
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = os.Stdout, &stderr
	p := &Process{server: srv, identity: "worker-" + rand.Text()}
	p.stdin, err = cmd.StdinPipe()
	must(err)
	p.process, err = proc.Start(cmd)
	must(err)
	s.cleanup(p.kill)
	go func() {
		if err := p.process.Wait(); !p.expected.Load() {
			s.fail(cmp.Or(explain.Crash(stderr.String()),
				fmt.Sprintf("The worker process ended by itself (%v):\n\n%s", err, explain.Plainly(stderr.String()))))
		}
	}()
	must(json.NewEncoder(p.stdin).Encode(processConfig{
		Server: srv.address, Namespace: srv.namespace, World: worldListener.Addr().String(), Step: stepListener.Addr().String(),
		Identity: p.identity,
	}))

	defer s.waitFor("a worker process to start")()
	conn, err := stepListener.Accept()
	must(err)
	reports := rpc.NewServer()
	must(reports.RegisterName("Step", reportReceiver{srv}))
	go reports.ServeConn(conn)
	srv.mu.Lock()
	defer srv.mu.Unlock()
	srv.spawned = true
	return p
}

type reportReceiver struct{ server *Server }

func (r reportReceiver) Report(report Report, _ *bool) error {
	return r.server.step.handle(r.server.Context, report)
}

func (p *Process) kill() {
	p.expected.Store(true)
	p.process.Kill()
}

// Kill ends the worker as kill -9 does. Its activities' attempts are then
// failed at once, where in production they would wait out their timeouts.
func (p *Process) Kill() {
	p.kill()
	p.skipTimeouts()
}

// Stop calls the worker's Stop, as a deployment's SIGTERM does, and waits for
// the process to end. during, if not nil, runs while the worker is stopping.
func (p *Process) Stop(during func()) {
	defer p.server.step.waitFor("the worker to stop")()
	p.expected.Store(true)
	_ = p.stdin.Close()
	if during != nil {
		during()
	}
	<-p.process.Done()
	p.skipTimeouts()
}

func (p *Process) skipTimeouts() {
	srv := p.server
	if run := srv.latestRun(); run != nil {
		go failover.SkipTimeouts(srv.Context, srv.Client, srv.namespace, run.ID, p.identity)
	}
}

// runWorkerProcess is the other end of SpawnWorker.
func runWorkerProcess() {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	var config processConfig
	must(json.NewDecoder(os.Stdin).Decode(&config))
	world, err := sim.Dial(config.World)
	must(err)
	c, err := client.Dial(client.Options{HostPort: config.Server, Namespace: config.Namespace, Logger: logger()})
	must(err)
	step, err := rpc.Dial("tcp", config.Step)
	must(err)

	p := newProbe(func(_ context.Context, report Report) error { return step.Call("Step.Report", report, new(bool)) })
	p.fastRetries = true
	options := workerOptions(p)
	options.Identity = config.Identity
	options.StickyScheduleToStartTimeout = 100 * time.Millisecond // how long a task waits for a dead worker
	w := worker.New(c, lesson.TaskQueue, options)
	lesson.Register(w, world)
	must(w.Start())

	_, _ = io.Copy(io.Discard, os.Stdin)
	w.Stop()
}
