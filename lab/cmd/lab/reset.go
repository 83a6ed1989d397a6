package main

import (
	"context"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/prose"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "reset LESSON",
		Short: "Start a lesson again, and keep a backup of your code",
		Long: `Copies your Go files to a new folder under .backups, then puts the lesson's
stubs back. Go files that you added to its package are moved to the backup.
It needs no git, and never overwrites an earlier backup.`,
		Args: lessonFirst(0),
		RunE: withCLI(func(_ context.Context, c cli, args []string) error { return c.reset(args[0]) }),
	})
}

func (c cli) reset(name string) error {
	lesson, err := c.named(name)
	if err != nil {
		return err
	}
	report, err := lesson.Reset()
	if err != nil {
		return err
	}
	if report.Backup == "" {
		c.printf("Lesson %d is as it was at the start: there is nothing to reset.\n", lesson.Number)
		return nil
	}
	for _, file := range report.Restored {
		c.printf("restored  %s\n", file)
	}
	for _, file := range report.Removed {
		c.printf("removed   %s\n", prose.Escape(file))
	}
	c.printf("\nLesson %d is back at step 1. To undo that, copy your files back from\n%s\n", lesson.Number, report.Backup)
	return nil
}
