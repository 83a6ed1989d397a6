//go:build unix

package proc_test

import (
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/proc"
)

func TestAClosedTerminalIsAnInterruption(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) { // under nohup: listening for it ends that
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	ctx, stop := proc.UntilInterrupted()
	defer stop()
	require.NoError(t, syscall.Kill(syscall.Getpid(), syscall.SIGHUP))
	select {
	case <-ctx.Done():
	case <-time.After(time.Minute):
		t.Fatal("SIGHUP did not end the context")
	}
}
