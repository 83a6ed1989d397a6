// Package proc starts processes that cannot outlive this one, even if this
// one is killed and so runs no clean-up code.
package proc

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Process is a running command, together with whatever it starts.
type Process struct {
	killAll func()
	done    chan struct{}
	err     error
}

// Start starts cmd. The caller must not call cmd.Wait.
func Start(cmd *exec.Cmd) (*Process, error) {
	killAll, err := startTied(cmd)
	if err != nil {
		return nil, err
	}
	p := &Process{killAll: killAll, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.err = cmd.Wait()
		killAll()
	}()
	return p, nil
}

// Run runs cmd to its end, or kills it when ctx is done.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	p, err := Start(cmd)
	if err != nil {
		return err
	}
	select {
	case <-p.Done():
		return p.Wait()
	case <-ctx.Done():
		p.Kill()
		return context.Cause(ctx)
	}
}

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the process to end, and returns what exec.Cmd.Wait returned.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Kill ends the process as kill -9 does, and waits until it is gone.
func (p *Process) Kill() {
	p.killAll()
	<-p.done
}

// Environ is this process's environment without Temporal's connection
// settings, which may point at somebody's production cluster.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return strings.HasPrefix(name, "TEMPORAL_") && name != "TEMPORAL_DEBUG"
	})
}
