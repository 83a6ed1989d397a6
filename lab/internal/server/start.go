package server

import (
	"bytes"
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

// Options configure a server. The zero value is a fast one on a free port.
type Options struct {
	Port        int // 0 picks a free one
	UI          bool
	UIPort      int  // 0 picks a free one
	StockPacing bool // keep the pauses of an ordinary dev server
}

// Server is a running server with the namespace "default". It keeps nothing
// on disk, listens on loopback, and ends with this process at the latest.
type Server struct {
	Address string
	UIURL   string // empty without Options.UI
	process *proc.Process
}

// Start starts the program and waits until it answers.
func (p Program) Start(ctx context.Context, options Options) (*Server, error) {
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

func (p Program) start(ctx context.Context, options Options) (*Server, error) {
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

	var output firstBytes
	cmd := exec.Command(p.Path, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = proc.Environ(), &output, &output
	if s.process, err = proc.Start(cmd); err == nil {
		if err = s.awaitReady(ctx); err != nil {
			s.Stop()
		}
	}
	if err != nil {
		said, _, _ := strings.Cut(strings.TrimSpace(output.text.String()), "\n")
		return nil, fmt.Errorf("the server %s (%s) did not start: %w. It said: %q", p.Path, p.Origin, err, said)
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

func (s *Server) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer in %v", startTimeout))
	defer cancel()
	for !s.answers(ctx) {
		select {
		case <-s.process.Done():
			return errExited
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}

func (s *Server) answers(ctx context.Context) bool {
	// gRPC backs off for long after a refused connection, so knock first.
	conn, err := net.Dial("tcp", s.Address)
	if err != nil {
		return false
	}
	_ = conn.Close()
	c, err := client.DialContext(ctx, client.Options{HostPort: s.Address, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return false
	}
	defer c.Close()
	_, err = c.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: "default"})
	return err == nil
}

// Done is closed when the server's process has ended.
func (s *Server) Done() <-chan struct{} { return s.process.Done() }

// Stop kills the server. It has nothing to save.
func (s *Server) Stop() { s.process.Kill() }

// firstBytes keeps the start of a log, which is where a failed start says why.
type firstBytes struct{ text bytes.Buffer }

func (f *firstBytes) Write(p []byte) (int, error) {
	if f.text.Len() < 4096 {
		f.text.Write(p)
	}
	return len(p), nil
}
