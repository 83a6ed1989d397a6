package main

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
)

func init() {
	var unified bool
	cmd := &cobra.Command{
		Use:   "diff [LESSON [FILE]]",
		Short: "Compare your code with the solution's",
		Long: `Compares your files with the solution's, or only the one that you name. On a
terminal of 160 columns or more they stand side by side. Otherwise lines with -
are yours, and lines with + are the solution's.`,
		Example: "  go tool lab diff\n  go tool lab diff 1 workflow.go",
		Args:    cobra.MaximumNArgs(2),
		ValidArgsFunction: completeLessonThen(func(lesson course.Lesson) []string {
			solution, _ := lesson.Solution()
			return slices.Sorted(maps.Keys(solution))
		}),
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error {
			lesson, err := c.choose(ctx, args)
			if err != nil {
				return err
			}
			var files []string
			// The lesson may itself be given as the path of one of its files.
			if len(args) == 2 || (len(args) == 1 && filepath.Ext(args[0]) == ".go") {
				files = []string{filepath.Base(args[len(args)-1])}
			}
			if unified {
				return report.Diff(c.out, lesson, files, prose.Columns)
			}
			return report.Diff(c.out, lesson, files, report.Width())
		}),
	}
	cmd.Flags().BoolVarP(&unified, "unified", "u", false, "one column, however wide the terminal is")
	root.AddCommand(cmd)
}
