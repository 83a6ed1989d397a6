package main

import (
	"context"

	"github.com/spf13/cobra"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "watch [LESSON]",
		Short: "Run the tests on each save, and move on as they pass",
		Long: `On each save, runs the step that you are on, then the later steps, then the
earlier ones. It moves on when a lesson passes, and follows you to any lesson in
which you save a file. If the Temporal server has yet to be built, it builds it
while you work.

Keys:
  h  the next hint
  d  your code against the solution's, for the file that the step names
  s  skip this step
  r  run every step again, also the skipped ones
  q  quit`,
		Args: cobra.MaximumNArgs(1),
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error {
			lesson, found, err := c.given(args)
			if err != nil {
				return err
			}
			if !found {
				lesson = c.lessons[0] // it moves on by itself to the first unfinished one
			}
			return c.tracker().Watch(ctx, lesson)
		}),
	})
}
