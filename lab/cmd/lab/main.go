// Command lab runs the course from a terminal. Run it as `go tool lab`.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/progress"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
)

// The exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// root is the lab command. Each subcommand's file adds itself in init.
var root = &cobra.Command{
	Use:   "lab",
	Short: "Work through Temporal Lab, and measure its patterns",
	Long: `Temporal Lab's command. Run it as "go tool lab", from any folder of the
workspace. With no command it shows your progress, and the next step's failure.

A LESSON is 4, 04, lesson04 or a path. Where watch, hint and diff get none, they
take the one that you are in, or else the first unfinished one.`,
	SilenceErrors: true,
	SilenceUsage:  true,
}

// commandGroups are the sections of lab --help.
var commandGroups = []struct {
	title    string
	commands []string
}{
	{"Work through the lessons:", []string{"watch", "hint", "diff", "reset", "mistake", "export"}},
	{"See the patterns run:", []string{"run", "compare", "serve", "soak", "bench"}},
	{"Look at a job of your own:", []string{"history", "estimate"}},
	{"Look after the workspace:", []string{"setup", "verify"}},
}

// arrangeCommands groups the commands, and completes a LESSON for any that starts with one.
func arrangeCommands() {
	for _, group := range commandGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range root.Commands() {
			if slices.Contains(group.commands, cmd.Name()) {
				cmd.GroupID = group.title
			}
		}
	}
	for _, cmd := range root.Commands() {
		_, arguments, _ := strings.Cut(cmd.Use, " ")
		if cmd.ValidArgsFunction == nil && strings.HasPrefix(strings.TrimPrefix(arguments, "["), "LESSON") {
			cmd.ValidArgsFunction = completeLessonThen(nil)
		}
	}
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), "FlagUsages", fmt.Sprint("FlagUsagesWrapped ", prose.Columns)))
}

// usageError is a mistake in the command line, rather than in what it ran.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func isUsageError(err error) bool {
	return errors.As(err, new(usageError)) || errors.As(err, new(course.NotFoundError))
}

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("failure already reported")

func main() {
	ctx, stop := proc.UntilInterrupted()
	code := execute(ctx)
	stop()
	os.Exit(code)
}

func execute(ctx context.Context) int {
	if !report.IsTerminal(os.Stdout) {
		text.DisableColors() // it sees to NO_COLOR and TERM=dumb itself
	}
	arrangeCommands()
	parsed := false
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	err := root.ExecuteContext(ctx)
	return exitCode(ctx, err, parsed)
}

// exitCode also prints an error that has not been printed yet.
func exitCode(ctx context.Context, err error, parsed bool) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported): // also after Ctrl-C, which is how run --ui ends
		return exitFailure
	case ctx.Err() != nil || errors.Is(err, progress.ErrInterrupted):
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, "lab:", err)
	if !parsed || isUsageError(err) {
		return exitUsage
	}
	return exitFailure
}
