package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/progress"
	"temporallab/lab/internal/prose"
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
			if len(args) == 1 {
				return c.listMistakes(args[0], costs)
			}
			return c.showMistake(ctx, args[0], args[1], report.IsTerminal(os.Stdin) && report.IsTerminal(os.Stdout))
		}),
	}
	cmd.Flags().BoolVar(&costs, "costs", false, "list what each would cost, which gives the answers away")
	root.AddCommand(cmd)
}

func (c cli) mistakes(lessonName string) (course.Lesson, []course.Mistake, error) {
	lesson, err := c.named(lessonName)
	if err != nil {
		return lesson, nil, err
	}
	mistakes, err := lesson.Mistakes()
	return lesson, mistakes, err
}

func (c cli) listMistakes(lessonName string, costs bool) error {
	lesson, mistakes, err := c.mistakes(lessonName)
	if err != nil {
		return err
	}
	slices.SortStableFunc(mistakes, func(a, b course.Mistake) int { return a.Step - b.Step })
	if costs {
		for _, m := range mistakes {
			c.printf("%s (step %d)\n%s\n", text.Bold.Sprint(m.Name), m.Step, prose.Paragraph(m.Cost))
		}
	} else {
		rows := report.NewTable(c.out)
		rows.AppendHeader(table.Row{"step", "mistake"})
		for _, m := range mistakes {
			rows.AppendRow(table.Row{m.Step, m.Name})
		}
		rows.Render()
		c.printf("\nEach shows a few lines of the solution, so finish its step first.\n")
	}
	c.printf("Try one  go tool lab mistake %d NAME\n", lesson.Number)
	return nil
}

// mistakeDirections end a step's failure. They are about the learner's own files.
var mistakeDirections = regexp.MustCompile(`\nEdit  .*\nHint  .*\n$`)

// commentLine is left out of the puzzle, since the solution's comments say what a line guards against.
var commentLine = regexp.MustCompile(`(?m)^[ \t]*//.*\n`)

func (c cli) showMistake(ctx context.Context, lessonName, name string, pause bool) error {
	lesson, err := c.named(lessonName)
	if err != nil {
		return err
	}
	m, err := lesson.Mistake(name)
	if err != nil {
		return usageError{err}
	}
	solution, err := lesson.Solution()
	if err != nil {
		return err
	}
	wrong, err := lesson.WithMistake(m)
	if err != nil {
		return err
	}
	for _, file := range diffNames(solution, wrong) {
		c.printUnified(diffSide{"solution/" + file, commentLine.ReplaceAllString(solution[file], "")},
			diffSide{"mistake/" + file, commentLine.ReplaceAllString(wrong[file], "")})
	}

	c.printf("\n%s\n", text.Bold.Sprint("What goes wrong, and when would you find out?"))
	if pause {
		c.printf("Press Enter to run the tests.")
		if err := awaitEnter(ctx); err != nil {
			return err
		}
	}
	c.printf("\n")
	return c.judgeMistake(ctx, course.Case{Lesson: lesson, Answer: wrong, FailsAt: m.Step, Says: m.Says, Race: m.Race}, m.Cost)
}

func (c cli) judgeMistake(ctx context.Context, mistake course.Case, cost string) error {
	steps, err := mistake.Lesson.Hints()
	if err != nil {
		return err
	}
	// Ctrl-C kills go test, which then cannot remove its own work folder.
	scratch, err := os.MkdirTemp("", "temporal-lab-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	verdict, surprise, err := mistake.Run(ctx, 1, course.TestOptions{
		Env: []string{"GOTMPDIR=" + scratch, "TEMPORAL_DEBUG="},
		OnStep: func(step course.StepResult) {
			if step.Status == course.Passed {
				c.printPassed(steps, step.Number)
			}
		},
	})
	if err != nil {
		return err
	}
	c.printf("\n%s", mistakeDirections.ReplaceAllString(failureOf(verdict), ""))
	if failure, _ := verdict.FirstFailure(); progress.MachineAtFault(failure) {
		return errReported
	}
	if surprise != "" {
		return fmt.Errorf("the tests did not catch this mistake as they should: %s", surprise)
	}
	c.printf("\n%s\n%s", text.Bold.Sprint("In production"), prose.Paragraph(cost))
	return nil
}

func (c cli) printPassed(steps []course.StepHints, number int) {
	title := ""
	if number >= 1 && number <= len(steps) {
		title = ": " + steps[number-1].Title
	}
	c.printf("%s  Step %d%s\n", text.FgGreen.Sprint("ok"), number, title)
}

func awaitEnter(ctx context.Context) error {
	pressed := make(chan struct{})
	go func() {
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n') // the end of input will do as well
		close(pressed)
	}()
	select {
	case <-pressed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
