package main

import (
	"context"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
)

func init() {
	var step, level int
	cmd := &cobra.Command{
		Use:   "hint [LESSON]",
		Short: "Show a hint for the step that fails",
		Long: `Shows the first hint for the first failing step. Each step has three, from a
small one to the key lines. They are the ones in the lesson's HINTS.md.`,
		Example: "  go tool lab hint\n  go tool lab hint --level 2\n  go tool lab hint 4 --step 6",
		Args:    cobra.MaximumNArgs(1),
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error {
			if level < 1 || level > course.HintsPerStep {
				return usageErrorf("--level must be from 1 to %d", course.HintsPerStep)
			}
			lesson, err := c.choose(ctx, args)
			if err != nil {
				return err
			}
			return c.tracker().Hint(ctx, lesson, step, level)
		}),
	}
	cmd.Flags().IntVarP(&level, "level", "l", 1, "show the hints up to number `N`; 3 has the key lines")
	cmd.Flags().IntVarP(&step, "step", "s", 0, "the hints for step `N`, whichever step fails")
	root.AddCommand(cmd)
}
