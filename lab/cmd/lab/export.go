package main

import (
	"context"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/export"
)

func init() {
	var options export.Options
	cmd := &cobra.Command{
		Use:   "export LESSON DIR",
		Short: "Copy a solution and its tests into your own Go module",
		Long: `Copies a lesson's solution and its tests to DIR, with the packages that they
import. DIR is a new or empty folder inside a Go module of your own. The copy
needs nothing from the course, and no file of yours is changed.`,
		Example: "  go tool lab export 5 ../billing/interest\n  go tool lab export 4 ../billing/pool --mine",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || args[1] == "" {
				return usageErrorf("name a lesson and a folder, as in: go tool lab export 5 ../billing/interest")
			}
			return nil
		},
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 1 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return completeLessonThen(nil)(cmd, args, typed)
		},
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error {
			lesson, err := c.named(args[0])
			if err != nil {
				return err
			}
			options.Dir = args[1]
			report, err := export.Export(ctx, lesson, options)
			if err == nil {
				c.printf("%s", report)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&options.Mine, "mine", false, "export your own code and tests instead of the solution's")
	root.AddCommand(cmd)
}
