// Package progress says where the learner stands in a lesson. Only the lesson's
// tests decide that, and a verdict is reused only while all that they depend on
// is unchanged.
package progress

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/proc"
)

// Standing is where the learner stands in one lesson.
type Standing struct {
	Lesson  course.Lesson
	Steps   []course.StepHints
	Verdict course.Verdict // empty if no test had to run

	// Step is the one to work on, or 0 if none fails. While go test fails
	// outside any step, it is the one that failed last.
	Step      int
	Untouched bool // the learner's files are the stubs
}

// Done reports whether go test passes, apart from the steps that were skipped.
func (s Standing) Done() bool { return s.Step == 0 }

// Options adjust a check. The zero value runs as little as it can.
type Options struct {
	Rerun       bool                    // take no verdict from the cache
	NeedFailure bool                    // test even the stubs, to learn what step 1 says
	From        int                     // run this step and the later ones before the earlier ones
	Skip        []int                   // steps to leave out
	OnStart     func(steps int)         // called if the tests have to run
	OnStep      func(course.StepResult) // called as each step then ends
}

// Check returns where the learner stands, and runs the tests if it must.
func (c Cache) Check(ctx context.Context, lesson course.Lesson, options Options) (Standing, error) {
	s, err := untested(lesson)
	if err != nil || (s.Untouched && !options.NeedFailure) {
		return s, err
	}
	key, err := cacheKey(lesson)
	if err != nil {
		return s, err
	}
	last := c.read(lesson)
	whole := len(options.Skip) == 0
	if last.Key == key && whole && !options.Rerun {
		s.Verdict, s.Step = last.Verdict, last.Step
		return s, nil
	}

	if options.OnStart != nil {
		options.OnStart(len(s.Steps))
	}
	if s.Verdict, err = test(ctx, lesson, options); err != nil {
		return s, err
	}
	failure, _ := s.Verdict.FirstFailure()
	s.Step = failure.Number
	if s.Verdict.Broken != "" {
		s.Step = min(max(last.Step, 1), len(s.Steps))
	}
	if whole {
		next := entry{Step: s.Step}
		// After a save during the run, nobody knows which files were judged.
		if after, err := cacheKey(lesson); err == nil && after == key && s.Verdict.Repeatable() {
			next.Key, next.Verdict = key, s.Verdict
		}
		c.write(lesson, next)
	}
	return s, nil
}

func untested(lesson course.Lesson) (s Standing, err error) {
	s = Standing{Lesson: lesson, Step: 1}
	if s.Steps, err = lesson.Steps(); err != nil {
		return s, err
	}
	stubs, err := lesson.Stubs()
	if err != nil {
		return s, err
	}
	learner, err := lesson.Learner()
	s.Untouched = maps.Equal(learner, stubs)
	return s, err
}

// test runs the steps from options.From on, then those before it, and returns
// the verdict that one run in order would have given. When they all pass, it
// makes sure that go test ./... does too.
func test(ctx context.Context, lesson course.Lesson, options Options) (course.Verdict, error) {
	var earlier, later []string
	for i, name := range lesson.Tests() {
		switch {
		case slices.Contains(options.Skip, i+1):
		case i+1 < options.From:
			earlier = append(earlier, name)
		default:
			later = append(later, name)
		}
	}
	scratch, remove, err := proc.TempDir()
	if err != nil {
		return course.Verdict{}, err
	}
	defer remove()

	rest, err := testSteps(ctx, lesson, later, scratch, options.OnStep)
	if err != nil || rest.Broken != "" {
		return rest, err
	}
	verdict, err := testSteps(ctx, lesson, earlier, scratch, options.OnStep)
	if err != nil || verdict.Fails() {
		return verdict, err
	}
	verdict.Steps = append(verdict.Steps, rest.Steps...)
	if verdict.Fails() || len(options.Skip) > 0 {
		return verdict, nil
	}
	said, err := lesson.InPlace().TestTheRest(ctx)
	if said != "" {
		verdict.Broken = "Every step passes, but `go test ./...` fails:\n\n" + said
	}
	return verdict, err
}

func testSteps(ctx context.Context, lesson course.Lesson, tests []string, scratch string, onStep func(course.StepResult)) (course.Verdict, error) {
	if len(tests) == 0 {
		return course.Verdict{}, nil
	}
	verdict, err := lesson.InPlace().Test(ctx, course.TestOptions{
		// With a place to keep the test binary, go test links it only once.
		Flags:  []string{"-run", course.Exactly(tests), "-o", filepath.Join(scratch, "lesson.test.exe")},
		OnStep: onStep,
	})
	if err != nil || verdict.Fails() {
		return verdict, err
	}
	for _, name := range tests {
		if !slices.ContainsFunc(verdict.Steps, func(step course.StepResult) bool { return step.Test == name && step.Status == course.Passed }) {
			verdict.Broken = fmt.Sprintf("%s did not run: restore %s.", name, lesson.StepTests[name])
		}
	}
	return verdict, nil
}
