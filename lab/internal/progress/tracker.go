package progress

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/report"
)

// Tracker tells the learner where they stand in the course, and what comes next.
type Tracker struct {
	Lessons []course.Lesson
	Cache   Cache
	Out     io.Writer
}

func (t Tracker) printf(format string, args ...any) { _, _ = fmt.Fprintf(t.Out, format, args...) }

// check is Cache.Check, with a progress bar if the tests have to run.
func (t Tracker) check(ctx context.Context, lesson course.Lesson, options Options) (Standing, error) {
	finish := func() error { return nil }
	var add func(int) error
	options.OnStart = func(steps int) {
		bar := report.NewBar(steps, fmt.Sprint("Testing lesson ", lesson.Number))
		_ = bar.RenderBlank()
		add, finish = bar.Add, bar.Finish
	}
	options.OnStep = func(course.StepResult) { _ = add(1) }
	defer func() { _ = finish() }()
	return t.Cache.Check(ctx, lesson, options)
}

// FirstUnfinished returns the first lesson that is not done, or else the last.
func (t Tracker) FirstUnfinished(ctx context.Context) (course.Lesson, error) {
	last := len(t.Lessons) - 1
	for _, lesson := range t.Lessons[:last] {
		if standing, err := t.check(ctx, lesson, Options{}); err != nil || !standing.Done() {
			return lesson, err
		}
	}
	return t.Lessons[last], nil
}

// Overview prints a line for each lesson, and then the next failure: that of
// the lesson here, unless it is done. A failing step is news, not an error.
func (t Tracker) Overview(ctx context.Context, here course.Lesson, rerun bool) error {
	rows := report.NewTable(t.Out)
	var unfinished []Standing
	var problems []error
	for _, lesson := range t.Lessons {
		s, err := t.check(ctx, lesson, Options{Rerun: rerun})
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
		rows.AppendRow(s.row())
	}
	rows.Render()

	if len(unfinished) == 0 {
		if len(problems) == 0 {
			t.printf("\nEvery step passes. `go tool lab mistake 1` shows how it could have gone wrong.\n")
		}
		return errors.Join(problems...)
	}
	next := unfinished[max(0, slices.IndexFunc(unfinished, func(s Standing) bool { return s.Lesson == here }))]
	heading := "Next: " + next.Lesson.Name
	if next.Untouched {
		var err error
		if next, err = t.check(ctx, next.Lesson, Options{Rerun: rerun, NeedFailure: true}); err != nil {
			return err
		}
		heading = "Next: read " + next.Lesson.Name + "/README.md"
	}
	t.printf("\n%s\n\n%s", text.Bold.Sprint(heading), report.FailureWithDirections(next.Verdict))
	return errors.Join(problems...)
}

func (s Standing) row() table.Row {
	passed, total := s.Verdict.Passed(), len(s.Steps)
	count := fmt.Sprintf("%2d/%d", passed, total)
	state := text.FgYellow.Sprintf("at step %d", s.Step)
	switch {
	case s.Done():
		state = text.FgGreen.Sprint("done")
	case passed == total:
		state = text.FgRed.Sprint("go test fails")
	case s.Verdict.Broken != "":
		count, state = fmt.Sprintf(" ?/%d", total), text.FgRed.Sprint("does not build")
	case s.Untouched:
		state = "not started"
	}
	bar := text.FgGreen.Sprint(strings.Repeat("#", passed)) + text.Faint.Sprint(strings.Repeat(".", total-passed))
	return table.Row{s.Lesson.Name, bar, count, state}
}

// Hint prints a step's hints up to level. Step 0 means the one that fails.
func (t Tracker) Hint(ctx context.Context, lesson course.Lesson, step, level int) error {
	steps, err := lesson.Hints()
	if err != nil {
		return err
	}
	if step < 0 || step > len(steps) {
		return course.NotFoundf("lesson %d has no step %d: give one from 1 to %d", lesson.Number, step, len(steps))
	}

	again := fmt.Sprint("go tool lab hint ", lesson.Number)
	if step != 0 {
		again += fmt.Sprint(" --step ", step)
	} else {
		s, err := t.check(ctx, lesson, Options{})
		switch {
		case err != nil:
			return err
		case s.Done():
			t.printf("Every step of lesson %d passes. --step N shows a step's hints anyway.\n", lesson.Number)
			return nil
		case s.Verdict.Passed() == len(steps):
			t.printf("%s", report.Failure(s.Verdict))
			return nil
		case s.Verdict.Broken != "" || s.Verdict.MachineAtFault():
			t.printf("This comes first:\n\n%s\n", report.Failure(s.Verdict))
		}
		step = s.Step
	}

	t.printf("%s\n", text.Bold.Sprintf("Lesson %d, step %d: %s", lesson.Number, step, steps[step-1].Title))
	for n := 1; n <= level; n++ {
		t.printf("\n%s", report.Hint(steps[step-1], n))
	}
	if level < course.HintsPerStep {
		t.printf("\nMore  %s --level %d\n", again, level+1)
	} else {
		t.printf("\nStill stuck?  go tool lab diff %d\n", lesson.Number)
	}
	return nil
}
