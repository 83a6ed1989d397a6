package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/report"
	"temporallab/lab/internal/server"
	"temporallab/lab/internal/workspace"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "setup",
		Short: "Download and build everything ahead of time",
		Long: `Downloads and builds what the lessons need, and checks that a Temporal server
starts. Afterwards the course works without a network. It changes none of your
files, and keeps what it has done if you stop it.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return setupCourse(cmd.Context(), cmd.OutOrStdout()) },
	})
}

type setupTask struct {
	title string
	do    func() error
}

func setupCourse(ctx context.Context, out io.Writer) error {
	dir, err := workspace.Root()
	if err != nil {
		return err
	}
	lessons, err := course.Lessons()
	if err != nil {
		return err
	}
	here := proc.Go{Dir: dir}
	tasks := []setupTask{
		// go mod download would fetch more than is used, and rewrite go.work.sum.
		// With -e, an error in the learner's files is passed over.
		{"Download the Go modules", func() error { return setupGo(ctx, here, "list", "-e", "-deps", "-test", "work", "tool") }},
		{"Build the test kit and the solutions", func() error { return setupGo(ctx, here, "build", "./lab/...", "./solutions/...") }},
		{"Build workflowcheck", func() error { return setupGo(ctx, here, "tool", "-n", "workflowcheck") }},
	}
	for _, lesson := range lessons {
		title := fmt.Sprintf("Build and vet what lesson %d needs", lesson.Number)
		tasks = append(tasks, setupTask{title, func() error { return setupLesson(ctx, lesson) }})
	}

	for i, task := range tasks {
		if err := task.run(out, fmt.Sprintf("[%d/%d] ", i+1, len(tasks)+1)); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "[%d/%[1]d] Find a Temporal server\n", len(tasks)+1)
	if err := setupServer(ctx, out); err != nil {
		return err
	}
	fmt.Fprintln(out, "\nReady. The course now works offline.")
	return nil
}

// run shows a spinner while the task runs, and then leaves a line with its time.
func (t setupTask) run(out io.Writer, number string) error {
	started := time.Now()
	spinner := report.NewBar(-1, number+t.title)
	_ = spinner.Add(0) // it turns by itself from here on
	err := t.do()
	_ = spinner.Finish()
	if err != nil {
		return fmt.Errorf("%s%s failed.\n%w\nRun setup again when that is mended: it keeps what it has done", number, t.title, err)
	}
	fmt.Fprintf(out, "%-50s %5.1f s\n", number+t.title, time.Since(started).Seconds())
	return nil
}

// setupLesson works on the solution, because the learner's files may not
// compile. What it leaves in Go's cache serves any answer.
func setupLesson(ctx context.Context, lesson course.Lesson) error {
	solution, err := lesson.Solution()
	if err != nil {
		return err
	}
	m, remove, err := lesson.Assemble(solution)
	if err != nil {
		return err
	}
	defer remove()
	if err := setupGo(ctx, m.Go, "build", "./..."); err != nil {
		return err
	}
	// go test and workflowcheck each analyse every dependency once, and keep the
	// result under their exact flags. Running the real step gets those right.
	step, err := lesson.StepsThatCall("CheckDeterminism")
	if err != nil {
		return err
	}
	return setupGo(ctx, m.Go, "test", "-count=1", "-run", step, ".")
}

func setupServer(ctx context.Context, out io.Writer) error {
	program, err := findServer(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "      %s\n      (%s)\n", program.Path, program.Origin)
	started := time.Now()
	running, err := program.Start(ctx, server.Options{})
	if err != nil {
		return err
	}
	defer running.Stop()
	fmt.Fprintf(out, "      It started and answered in %.1f s.\n", time.Since(started).Seconds())
	return nil
}

// setupGo runs the go command. If that fails, the error is the end of what it said.
func setupGo(ctx context.Context, m proc.Go, args ...string) error {
	var said strings.Builder
	err := m.Run(ctx, &said, &said, args...)
	output := strings.TrimSpace(said.String())
	if err == nil || output == "" {
		return err
	}
	const shown = 15
	lines := strings.Split(output, "\n")
	return errors.New(strings.Join(lines[max(len(lines)-shown, 0):], "\n"))
}
