package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/internal/progress"
	"temporallab/lab/internal/report"
)

func init() {
	rerun := root.Flags().Bool("rerun", false, "run the tests again, even if nothing has changed")
	root.RunE = withCLI(func(ctx context.Context, c cli, _ []string) error {
		return c.showProgress(ctx, *rerun)
	})
}

// showProgress fails only if a lesson cannot be judged. A failing step is news, not an error.
func (c cli) showProgress(ctx context.Context, rerun bool) error {
	rows := report.NewTable(c.out)
	var unfinished []progress.Standing
	var problems []error
	for _, lesson := range c.lessons {
		s, err := c.check(ctx, lesson, progress.Options{Rerun: rerun})
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			problems = append(problems, err)
			rows.AppendRow(table.Row{lesson.Name, "", "", text.FgRed.Sprint("cannot be tested")})
			continue
		case !s.Done():
			unfinished = append(unfinished, s)
		}
		rows.AppendRow(progressRow(s))
	}

	if len(unfinished) == 0 {
		rows.Render()
		if len(problems) == 0 {
			c.printf("\nEvery step passes. `go tool lab mistake 1` shows how it could have gone wrong.\n")
		}
		return errors.Join(problems...)
	}
	here, _, _ := c.given(nil)
	next := unfinished[max(0, slices.IndexFunc(unfinished, func(s progress.Standing) bool { return s.Lesson == here }))]
	rows.Render()
	if next.Untouched {
		var err error
		if next, err = c.check(ctx, next.Lesson, progress.Options{Rerun: rerun, NeedFailure: true}); err != nil {
			return err
		}
		c.printf("\n%s\n", text.Bold.Sprintf("Next: read %s/README.md", next.Lesson.Name))
	} else {
		c.printf("\n%s\n", text.Bold.Sprintf("Next: %s", next.Lesson.Name))
	}
	c.printf("\n%s", failureOf(next.Verdict))
	return errors.Join(problems...)
}

func progressRow(s progress.Standing) table.Row {
	passed, total := s.Passed(), len(s.Steps)
	count := fmt.Sprintf("%2d/%d", passed, total)
	state := text.FgYellow.Sprintf("at step %d", s.Step)
	switch {
	case s.Verdict.Broken != "":
		count, state = fmt.Sprintf(" ?/%d", total), text.FgRed.Sprint("does not build")
	case s.Done():
		state = text.FgGreen.Sprint("done")
	case s.Untouched:
		state = "not started"
	}
	bar := text.FgGreen.Sprint(strings.Repeat("#", passed)) + text.Faint.Sprint(strings.Repeat(".", total-passed))
	return table.Row{s.Lesson.Name, bar, count, state}
}
