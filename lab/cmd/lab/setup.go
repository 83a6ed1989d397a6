package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/report"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "setup",
		Short: "Download and build everything ahead of time",
		Long: `Downloads and builds what the lessons need, and checks that a Temporal server
starts. Afterwards the course works without a network. It changes none of your
files, and keeps what it has done if you stop it.`,
		Args: cobra.NoArgs,
		RunE: withCLI(setup),
	})
}

func setup(ctx context.Context, c cli, _ []string) error {
	var program harness.Program
	tasks := course.SetupTasks(c.lessons, course.SetupTask{Title: "Find a Temporal server, and start it", Do: func(ctx context.Context) (err error) {
		if program, err = findServer(ctx); err != nil {
			return err
		}
		running, err := program.Start(ctx, harness.ServerOptions{})
		if err == nil {
			running.Stop()
		}
		return err
	}, ShowsProgress: true})

	for i, task := range tasks {
		title, started := fmt.Sprintf("[%d/%d] %s", i+1, len(tasks), task.Title), time.Now()
		finish := func() error { return nil }
		if !task.ShowsProgress {
			spinner := report.NewBar(-1, title)
			_ = spinner.Add(0) // it turns by itself from here on
			finish = spinner.Finish
		}
		err := task.Do(ctx)
		_ = finish()
		if err != nil {
			return fmt.Errorf("%s failed.\n%w\nRun setup again when that is fixed: it keeps what it has done", title, err)
		}
		c.printf("%-50s %5.1f s\n", title, time.Since(started).Seconds())
	}
	c.printf("\nServer  %s\n        (%s)\n\nReady. The course now works offline.\n", program.Path, program.Origin)
	return nil
}
