package main

import (
	"bufio"
	"context"
	"os"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/report"
)

func init() {
	var costs bool
	cmd := &cobra.Command{
		Use:   "mistake LESSON [NAME]",
		Short: "Find the bug in a plausible wrong answer",
		Long: `Lists a lesson's known mistakes. Given a name, it shows that mistake as an edit
to the solution, waits while you work out what goes wrong, then runs the tests
against it and says what it would cost in production. Your files play no part.`,
		Example: "  go tool lab mistake 1\n  go tool lab mistake 1 key-from-run-id",
		Args:    lessonFirst(1),
		ValidArgsFunction: completeLessonThen(func(lesson course.Lesson) (names []string) {
			mistakes, _ := lesson.Mistakes()
			for _, m := range mistakes {
				names = append(names, m.Name)
			}
			return names
		}),
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error {
			lesson, err := c.named(args[0])
			if err != nil {
				return err
			}
			if len(args) == 1 {
				return report.Mistakes(c.out, lesson, costs)
			}
			return report.Puzzle(ctx, c.out, lesson, args[1], c.awaitEnter)
		}),
	}
	cmd.Flags().BoolVar(&costs, "costs", false, "list what each would cost, which gives the answers away")
	root.AddCommand(cmd)
}

func (c cli) awaitEnter(ctx context.Context) error {
	if !report.IsTerminal(os.Stdin) || !report.IsTerminal(os.Stdout) {
		return nil
	}
	c.printf("Press Enter to run the tests.")
	// The end of the input will do as well.
	_, _ = interruptible(ctx, func() (string, error) { return bufio.NewReader(os.Stdin).ReadString('\n') })
	return ctx.Err()
}
