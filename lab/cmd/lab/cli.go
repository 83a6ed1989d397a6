package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/progress"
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
		return run(cmd.Context(), cli{lessons: lessons, cache: progress.UserCache(), out: cmd.OutOrStdout()}, args)
	}
}

func (c cli) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.out, format, args...) }

func (c cli) tracker() progress.Tracker {
	return progress.Tracker{Lessons: c.lessons, Cache: c.cache, Out: c.out}
}

// named returns the lesson that an argument names.
func (c cli) named(name string) (course.Lesson, error) { return course.Find(c.lessons, name) }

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
	return c.tracker().FirstUnfinished(ctx)
}

// interruptible gives way to Ctrl-C during a read, since a pipe or a terminal may never end.
func interruptible[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return *new(T), ctx.Err()
	case err := <-done:
		return value, err
	}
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
