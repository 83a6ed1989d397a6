package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"temporallab/lab/internal/proc"
)

// TestContext ends a little before go test's timeout, which would panic and so
// skip every clean-up and explanation. Pass it what t.Deadline returns.
func TestContext(deadline time.Time, hasDeadline bool) (context.Context, context.CancelFunc) {
	if !hasDeadline {
		return context.WithCancel(context.Background())
	}
	return context.WithTimeoutCause(context.Background(), time.Until(deadline)*9/10, errors.New("go test's timeout is nearly up"))
}

// StartForTests starts the server that FindForTests chooses.
func StartForTests(ctx context.Context, options ServerOptions) (*Server, error) {
	program, err := FindForTests(ctx)
	if err != nil {
		return nil, err
	}
	return program.Start(ctx, options)
}

// TestBinary runs this test binary again, which costs no second link.
func TestBinary(args ...string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find the test binary: %w", err)
	}
	cmd := exec.Command(self, args...)
	// Under -race a process lingers for a second at exit, unless told not to.
	cmd.Env = append(proc.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd, nil
}
