// Package harness runs Temporal servers and workers as processes. It is the
// part of workflowtest that needs no testing.T, so that programs other than
// tests can use it too.
package harness

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"temporallab/lab/internal/proc"
)

const (
	loopback     = "127.0.0.1"
	startTimeout = time.Minute
)

// fastPacing removes the pauses that protect a shared database. The server's
// limits stay as they are, so what would fail in production fails here.
var fastPacing = []string{
	`history.transferProcessorMaxPollRPS=5000`,
	`history.timerProcessorMaxPollRPS=5000`,
	`history.timerProcessorMaxTimeShift="10ms"`,
	`history.workflowIdReuseMinimalInterval="0s"`,
	`matching.numTaskqueueReadPartitions=1`,
	`matching.numTaskqueueWritePartitions=1`,
}

// ServerOptions configure a server. The zero value is a fast one on a free port.
type ServerOptions struct {
	Port        int // 0 picks a free one
	UI          bool
	UIPort      int  // 0 picks a free one
	StockPacing bool // keep the pauses of an ordinary dev server

	// WorkflowTaskTimeout is for workflows that set none. 0 keeps the usual 10 seconds.
	WorkflowTaskTimeout time.Duration
}

// Server is a running server with the namespace "default". It keeps nothing
// on disk, listens on loopback, and ends with this process at the latest.
type Server struct {
	Address string
	UIURL   string // empty without ServerOptions.UI
	process *proc.Process
}

// ErrServerGone is wrapped by the error for a server that started, and has since died or frozen.
var ErrServerGone = errors.New("the Temporal server has stopped")

// Start starts the program and waits until it answers.
func (p Program) Start(ctx context.Context, options ServerOptions) (*Server, error) {
	// Another process can take a free port before the server has bound it.
	const attempts = 3
	for attempt := 1; ; attempt++ {
		s, err := p.start(ctx, options)
		if err == nil || attempt == attempts || options.Port != 0 || !errors.Is(err, errExited) {
			return s, err
		}
	}
}

var errExited = errors.New("it exited")

func (p Program) start(ctx context.Context, options ServerOptions) (*Server, error) {
	port, err := claimPort(options.Port)
	if err != nil {
		return nil, err
	}
	s := &Server{Address: net.JoinHostPort(loopback, port)}
	args := []string{"server", "start-dev", "--ip", loopback, "--port", port, "--log-level", "error",
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
		// On a busy machine the server can drop its notice that a workflow has
		// ended. Whoever waits for the result then hears when the poll expires.
		"--dynamic-config-value", `history.longPollExpirationInterval="250ms"`}
	if options.UI {
		uiPort, err := claimPort(options.UIPort)
		if err != nil {
			return nil, err
		}
		args = append(args, "--ui-port", uiPort)
		s.UIURL = "http://" + net.JoinHostPort(loopback, uiPort)
	} else {
		args = append(args, "--headless")
	}
	if !options.StockPacing {
		for _, setting := range fastPacing {
			args = append(args, "--dynamic-config-value", setting)
		}
	}
	if timeout := options.WorkflowTaskTimeout; timeout != 0 {
		args = append(args, "--dynamic-config-value", fmt.Sprintf(`history.defaultWorkflowTaskTimeout="%v"`, timeout))
	}

	var output tail
	cmd := exec.Command(p.Path, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = proc.Environ(), &output, &output
	var version string
	if s.process, err = proc.Start(cmd); err == nil {
		if version, err = s.awaitReady(ctx); err != nil {
			s.Stop()
		}
	}
	if err != nil {
		said, _, _ := strings.Cut(strings.TrimSpace(output.String()), "\n")
		return nil, fmt.Errorf("the server %s (%s) did not start: %w. It said: %q", p.Path, p.Origin, err, said)
	}
	if err := p.checkVersion(version); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// claimPort checks that a port is free, or finds one that is.
func claimPort(port int) (string, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(port)))
	if err != nil {
		return "", fmt.Errorf("port %d is in use, perhaps by another Temporal server: %w", port, err)
	}
	_, free, err := net.SplitHostPort(listener.Addr().String())
	return free, errors.Join(err, listener.Close())
}

func (s *Server) awaitReady(ctx context.Context) (version string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer in %v", startTimeout))
	defer cancel()
	for {
		if version, err := s.ask(ctx); err == nil {
			return version, nil
		}
		select {
		case <-s.process.Done():
			return "", errExited
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// ask succeeds if the server is ready for work.
func (s *Server) ask(ctx context.Context) (version string, err error) {
	// gRPC backs off for long after a refused connection, so knock first.
	conn, err := net.Dial("tcp", s.Address)
	if err != nil {
		return "", err
	}
	_ = conn.Close()
	c, err := client.DialContext(ctx, client.Options{HostPort: s.Address, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return "", err
	}
	defer c.Close()
	if _, err = c.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: "default"}); err != nil {
		return "", err
	}
	info, err := c.WorkflowService().GetSystemInfo(ctx, &workflowservice.GetSystemInfoRequest{})
	return info.GetServerVersion(), err
}

// Check returns an error if the server has died or no longer answers. Call it
// before blaming a failure on anything else.
func (s *Server) Check() error {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if _, err := s.ask(ctx); err == nil {
		return nil
	}
	select {
	case <-s.Done():
		return fmt.Errorf("%w: its process at %s ended (%s)", ErrServerGone, s.Address, describeExit(s.process.Wait()))
	case <-ctx.Done():
		return fmt.Errorf("%w: its process at %s gave no answer in %v", ErrServerGone, s.Address, patience)
	}
}

// Done is closed when the server's process has ended.
func (s *Server) Done() <-chan struct{} { return s.process.Done() }

// Stop kills the server. It has nothing to save.
func (s *Server) Stop() { s.process.Kill() }
