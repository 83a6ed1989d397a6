package harness

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/rpc"
	"os/exec"
	"sync"
	"sync/atomic"

	"temporallab/lab/internal/proc"
)

// WorkerCommand is a program that calls FindParent and then RunWorker. Config
// travels to it as JSON, and each Report travels back with net/rpc.
type WorkerCommand[Config, Report any] struct {
	Cmd    *exec.Cmd
	Config Config

	// OnReport may be nil. The worker waits for it, so no report dies with a
	// killed worker, and it gets the error.
	OnReport func(Report) error
	// OnExit is called if the worker ends by itself after it has started.
	OnExit func(*ExitError)
}

// Worker is a worker process.
type Worker struct {
	Identity string // its name on the server, which no other worker has
	PID      int

	process          *proc.Process
	stdin            io.Closer
	stopping, killed atomic.Bool
	done             chan struct{}
}

// ExitError tells of a worker process that ended by itself.
type ExitError struct {
	Status string
	Output string // the end of it
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("the worker process ended by itself (%s):\n%s", e.Status, e.Output)
}

// Start starts the worker, and waits until it runs or ctx is done. If the
// process ends first, the error is an *ExitError.
func (c WorkerCommand[Config, Report]) Start(ctx context.Context) (*Worker, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
	if err != nil {
		return nil, fmt.Errorf("listen for a worker's reports: %w", err)
	}
	defer func() { _ = listener.Close() }()
	running := make(chan struct{})
	reports := rpc.NewServer()
	if err := reports.RegisterName("Parent", receiver[Report]{sync.OnceFunc(func() { close(running) }), c.OnReport}); err != nil {
		return nil, err
	}
	go func() {
		if conn, err := listener.Accept(); err == nil {
			reports.ServeConn(conn)
		}
	}()

	w := &Worker{Identity: "worker-" + rand.Text(), done: make(chan struct{})}
	settings, err := json.Marshal(workerSettings[Config]{listener.Addr().String(), w.Identity, c.Config})
	if err != nil {
		return nil, fmt.Errorf("encode the worker's configuration: %w", err)
	}
	var output tail
	c.Cmd.Env, c.Cmd.Stderr = append(c.Cmd.Environ(), settingsVariable+"="+string(settings)), &output
	if c.Cmd.Stdout == nil {
		c.Cmd.Stdout = &output
	}
	if w.stdin, err = c.Cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if w.process, err = proc.Start(c.Cmd); err != nil {
		return nil, fmt.Errorf("start a worker: %w", err)
	}
	w.PID = c.Cmd.Process.Pid

	exitError := func() *ExitError { return &ExitError{describeExit(w.process.Wait()), output.String()} }
	select {
	case <-w.process.Done():
		return nil, exitError()
	case <-ctx.Done():
		w.process.Kill()
		return nil, context.Cause(ctx)
	case <-running:
	}
	go func() {
		defer close(w.done)
		if err := w.process.Wait(); !w.killed.Load() && (err != nil || !w.stopping.Load()) {
			c.OnExit(exitError())
		}
	}()
	return w, nil
}

type receiver[Report any] struct {
	running  func()
	onReport func(Report) error
}

func (r receiver[Report]) Running(bool, *bool) error {
	r.running()
	return nil
}

func (r receiver[Report]) Report(report Report, _ *bool) error { return r.onReport(report) }

// Kill ends the worker as kill -9 does, and waits until it is gone.
func (w *Worker) Kill() {
	w.killed.Store(true)
	w.process.Kill()
	<-w.done
}

// BeginStop has the process call its worker's Stop, as a deployment's SIGTERM
// does. It closes standard input, because Windows has no such signal.
func (w *Worker) BeginStop() {
	w.stopping.Store(true)
	_ = w.stdin.Close()
}

// Done is closed when the process has ended, and OnExit has returned.
func (w *Worker) Done() <-chan struct{} { return w.done }
