// Package testjudge judges a learner's test as the course judges its own: the
// test must pass on every right answer, and fail on every wrong one.
//
// Linking takes most of a test's time. So all the answers go into one binary,
// each with its own copy of the test, and a variable chooses which one runs.
package testjudge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/sync/errgroup"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/stepreport"
)

// subject is one answer that the test runs against.
type subject struct {
	name    string
	answer  course.Answer
	mistake *course.Mistake // nil for a right answer

	exitCode int
	output   bytes.Buffer
}

// Judge returns an error only if the machine or the course is at fault.
func Judge(ctx context.Context, lesson course.Lesson, request stepreport.Request) (stepreport.Judgement, error) {
	subjects, err := subjectsOf(lesson, request)
	if err != nil {
		return stepreport.Judgement{}, err
	}
	test, err := readTest(request.Path)
	if err != nil || len(test.functions) == 0 {
		return stepreport.Judgement{NoTest: true}, err
	}
	binary, release, err := build(ctx, lesson, test, subjects)
	if wrong, ok := errors.AsType[compileError](err); ok {
		return stepreport.Judgement{CompileError: string(wrong)}, nil
	} else if err != nil {
		return stepreport.Judgement{}, err
	}
	defer release()

	group, ctx := errgroup.WithContext(ctx)
	for i, s := range subjects {
		group.Go(func() error { return s.run(ctx, binary, lesson.Dir(), i) })
	}
	return conclude(subjects, group.Wait())
}

func subjectsOf(lesson course.Lesson, request stepreport.Request) ([]*subject, error) {
	solution, err := lesson.Solution()
	subjects := []*subject{{name: "the solution", answer: solution}}
	for _, name := range request.Alternatives {
		answer, readErr := lesson.Alternative(name)
		subjects, err = append(subjects, &subject{name: "the alternative " + name, answer: answer}), errors.Join(err, readErr)
	}
	for _, name := range request.Mistakes {
		mistake, readErr := lesson.Mistake(name)
		answer, editErr := lesson.WithMistake(mistake)
		subjects, err = append(subjects, &subject{name: name, answer: answer, mistake: &mistake}), errors.Join(err, readErr, editErr)
	}
	return subjects, err
}

func (s *subject) run(ctx context.Context, binary, dir string, number int) error {
	cmd := exec.Command(binary, "-test.timeout=30s")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &s.output, &s.output
	cmd.Env = append(os.Environ(), fmt.Sprint(subjectVariable, "=", number))
	err := proc.Run(ctx, cmd)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		s.exitCode, err = exit.ExitCode(), nil
	}
	return err
}

func conclude(subjects []*subject, err error) (j stepreport.Judgement, _ error) {
	for _, s := range subjects {
		switch {
		case s.exitCode == skippedExitCode:
			return stepreport.Judgement{Skipped: true}, err
		case s.mistake == nil && s.exitCode != 0:
			return stepreport.Judgement{FailedOn: s.name, Output: s.output.String()}, err
		case s.mistake != nil && s.exitCode == 0:
			j.Missed = append(j.Missed, stepreport.MissedBug{Name: s.name, Cost: s.mistake.Cost, Diff: changedLines(subjects[0].answer, s)})
		}
	}
	return j, err
}

// changedLines shows a mistake without the lines around it, which may give away a later step.
func changedLines(solution course.Answer, s *subject) string {
	file := s.mistake.Edits[0].File
	var lines []string
	for line := range strings.Lines(udiff.Unified("", "", solution[file], s.answer[file])) {
		if code := strings.TrimSpace(line[1:]); strings.ContainsAny(line[:1], "+-") && code != "" && code != "--" && code != "++" {
			lines = append(lines, line[:1]+" "+code)
		}
	}
	return strings.Join(lines, "\n")
}
