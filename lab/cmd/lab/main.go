// Command lab is the course's companion. Run it as `go tool lab`.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// root is the lab command. Each subcommand's file adds itself in init.
var root = &cobra.Command{
	Use:           "lab",
	Short:         "The companion of Temporal Lab",
	SilenceErrors: true,
	SilenceUsage:  true,
}

// usageError is a mistake in the command line, rather than in what it ran.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("failure already reported")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := execute(ctx)
	stop()
	os.Exit(code)
}

func execute(ctx context.Context) int {
	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitFailure
	}
	fmt.Fprintln(os.Stderr, "lab:", err)
	if !parsed || errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailure
}
