package report

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
)

// Mistakes lists a lesson's known mistakes, by the step that catches each.
func Mistakes(out io.Writer, lesson course.Lesson, costs bool) error {
	mistakes, err := lesson.Mistakes()
	if err != nil {
		return err
	}
	slices.SortStableFunc(mistakes, func(a, b course.Mistake) int { return a.Step - b.Step })
	if costs {
		for _, m := range mistakes {
			fmt.Fprintf(out, "%s (step %d)\n%s\n", text.Bold.Sprint(m.Name), m.Step, prose.Paragraph(m.Cost))
		}
	} else {
		rows := NewTable(out)
		rows.AppendHeader(table.Row{"step", "mistake"})
		for _, m := range mistakes {
			rows.AppendRow(table.Row{m.Step, m.Name})
		}
		rows.Render()
		fmt.Fprintln(out, "\nEach shows a few lines of the solution, so finish its step first.")
	}
	fmt.Fprintf(out, "Try one  go tool lab mistake %d NAME\n", lesson.Number)
	return nil
}

// commentLine is left out of the puzzle, since the solution's comments say what a line guards against.
var commentLine = regexp.MustCompile(`(?m)^[ \t]*//.*\n`)

// Puzzle shows a mistake as an edit to the solution, and calls wait. Then it
// shows what the steps make of the mistake, and what it would cost.
func Puzzle(ctx context.Context, out io.Writer, lesson course.Lesson, name string, wait func(context.Context) error) error {
	mistake, err := lesson.Mistake(name)
	if err != nil {
		return err
	}
	wrong, err := lesson.MistakeCase(mistake)
	if err != nil {
		return err
	}
	solution, err := lesson.Solution()
	if err != nil {
		return err
	}
	steps, err := lesson.Steps()
	if err != nil {
		return err
	}
	for _, file := range fileNames(solution, wrong.Answer) {
		writeUnified(out, diffSide{"solution/" + file, commentLine.ReplaceAllString(solution[file], "")},
			diffSide{"mistake/" + file, commentLine.ReplaceAllString(wrong.Answer[file], "")})
	}
	fmt.Fprintf(out, "\n%s\n", text.Bold.Sprint("What goes wrong, and when would you find out?"))
	if err := wait(ctx); err != nil {
		return err
	}

	fmt.Fprintln(out)
	outcome, err := wrong.Run(ctx, 1, course.TestOptions{OnStep: func(step course.StepResult) {
		if step.Status == course.Passed {
			fmt.Fprint(out, Passed(steps[step.Number-1]))
		}
	}})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\n%s", Failure(outcome.Verdict))
	if outcome.Mismatch != "" {
		return fmt.Errorf("the tests did not show this mistake: %s", outcome.Mismatch)
	}
	fmt.Fprintf(out, "\n%s\n%s", text.Bold.Sprint("In production"), prose.Paragraph(mistake.Cost))
	return nil
}
