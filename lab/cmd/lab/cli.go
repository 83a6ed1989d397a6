package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/progress"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
)

// cli is what the learner's commands share.
type cli struct {
	lessons []course.Lesson
	cache   progress.Cache
	out     io.Writer
}

// withCLI makes a command's RunE.
func withCLI(run func(ctx context.Context, c cli, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		lessons, err := course.Lessons()
		if err != nil {
			return err
		}
		if len(lessons) == 0 {
			return errors.New("the solutions folder is missing or empty: restore it from git or a fresh download")
		}
		return run(cmd.Context(), cli{lessons: lessons, cache: progress.UserCache(), out: cmd.OutOrStdout()}, args)
	}
}

func (c cli) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.out, format, args...) }

// named returns the lesson that an argument names.
func (c cli) named(name string) (course.Lesson, error) {
	lesson, err := course.Find(c.lessons, name)
	if err != nil {
		return lesson, usageError{err}
	}
	return lesson, nil
}

// given returns the lesson that the first argument names, or else the one that
// holds the current folder, if any does.
func (c cli) given(args []string) (lesson course.Lesson, found bool, err error) {
	if len(args) > 0 {
		lesson, err = c.named(args[0])
		return lesson, err == nil, err
	}
	lesson, err = course.Find(c.lessons, ".")
	return lesson, err == nil, nil
}

// choose returns the given lesson, or else the first unfinished one, or else the last.
func (c cli) choose(ctx context.Context, args []string) (course.Lesson, error) {
	if lesson, found, err := c.given(args); found || err != nil {
		return lesson, err
	}
	last := len(c.lessons) - 1
	for _, lesson := range c.lessons[:last] {
		if standing, err := c.check(ctx, lesson, progress.Options{}); err != nil || !standing.Done() {
			return lesson, err
		}
	}
	return c.lessons[last], nil
}

// check is Cache.Check, with a progress bar if the tests have to run.
func (c cli) check(ctx context.Context, lesson course.Lesson, options progress.Options) (progress.Standing, error) {
	finish := func() error { return nil }
	var add func(int) error
	options.OnStart = func(steps int) {
		bar := report.NewBar(steps, fmt.Sprint("Testing lesson ", lesson.Number))
		_ = bar.RenderBlank()
		add, finish = bar.Add, bar.Finish
	}
	options.OnStep = func(course.StepResult) { _ = add(1) }
	defer func() { _ = finish() }()
	return c.cache.Check(ctx, lesson, options)
}

// failureOf returns what the compiler or the first failing step said.
func failureOf(v course.Verdict) string {
	if v.Broken != "" {
		return prose.Escape(v.Broken) + "\n"
	}
	failure, _ := v.FirstFailure()
	return prose.Escape(failure.Output)
}

// lessonFirst accepts a lesson and up to extra arguments more.
func lessonFirst(extra int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageErrorf("name a lesson, as in: go tool lab %s 1", cmd.Name())
		}
		return cobra.MaximumNArgs(1+extra)(cmd, args)
	}
}
