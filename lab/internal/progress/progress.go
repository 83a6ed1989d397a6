// Package progress says where the learner stands in a lesson. Only the lesson's
// tests decide that, and a verdict is reused only while all that they depend on
// is unchanged.
package progress

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"temporallab/lab/internal/course"
)

// Standing is where the learner stands in one lesson.
type Standing struct {
	Lesson  course.Lesson
	Steps   []course.StepHints
	Verdict course.Verdict // empty if no test had to run

	// Step is the one to work on, or 0 if none fails. While the tests do not
	// run, it is the one that failed last.
	Step      int
	Untouched bool // the learner's files are the stubs
}

// Done reports whether every step that was not skipped passes.
func (s Standing) Done() bool { return s.Step == 0 }

// Passed counts the steps that are known to pass.
func (s Standing) Passed() int {
	passed := 0
	for _, step := range s.Verdict.Steps {
		if step.Status == course.Passed {
			passed++
		}
	}
	return passed
}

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
	if s.Verdict, err = test(ctx, lesson, len(s.Steps), options); err != nil {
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
		if after, err := cacheKey(lesson); err == nil && after == key && decidedByFiles(s.Verdict) {
			next.Key, next.Verdict = key, s.Verdict
		}
		c.write(lesson, next)
	}
	return s, nil
}

func untested(lesson course.Lesson) (s Standing, err error) {
	s = Standing{Lesson: lesson, Step: 1}
	if s.Steps, err = lesson.Hints(); err != nil {
		return s, err
	}
	files, err := lesson.StepFiles()
	if err != nil {
		return s, err
	}
	for _, step := range s.Steps {
		prefix := fmt.Sprintf("step%02d_", step.Number)
		if !slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(file, prefix) }) {
			return s, fmt.Errorf("%s/%s*_test.go is missing: restore it from git or a fresh download", lesson.Name, prefix)
		}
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
// the verdict that one run in order would have given.
func test(ctx context.Context, lesson course.Lesson, steps int, options Options) (course.Verdict, error) {
	var earlier, later []int
	for n := 1; n <= steps; n++ {
		switch {
		case slices.Contains(options.Skip, n):
		case n < options.From:
			earlier = append(earlier, n)
		default:
			later = append(later, n)
		}
	}
	scratch, err := os.MkdirTemp("", "temporal-lab-")
	if err != nil {
		return course.Verdict{}, fmt.Errorf("make a scratch folder: %w", err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	rest, err := testSteps(ctx, lesson, later, scratch, options.OnStep)
	if err != nil || rest.Broken != "" {
		return rest, err
	}
	verdict, err := testSteps(ctx, lesson, earlier, scratch, options.OnStep)
	if _, failed := verdict.FirstFailure(); !failed && verdict.Broken == "" {
		verdict.Steps = append(verdict.Steps, rest.Steps...)
	}
	return verdict, err
}

func testSteps(ctx context.Context, lesson course.Lesson, numbers []int, scratch string, onStep func(course.StepResult)) (course.Verdict, error) {
	if len(numbers) == 0 {
		return course.Verdict{}, nil
	}
	names := make([]string, len(numbers))
	for i, n := range numbers {
		names[i] = fmt.Sprintf("^TestStep%02d_", n)
	}
	verdict, err := lesson.InPlace().Test(ctx, course.TestOptions{
		// With a place to keep the test binary, go test links it only once.
		Flags: []string{"-run", strings.Join(names, "|"), "-o", filepath.Join(scratch, "lesson.test.exe")},
		// A cancelled go test is killed, and cannot remove its own work folder.
		Env:    []string{"GOTMPDIR=" + scratch, "TEMPORAL_DEBUG="},
		OnStep: onStep,
	})
	if _, failed := verdict.FirstFailure(); err != nil || failed || verdict.Broken != "" {
		return verdict, err
	}
	for _, n := range numbers {
		if !slices.ContainsFunc(verdict.Steps, func(step course.StepResult) bool { return step.Number == n }) {
			verdict.Broken = fmt.Sprintf("No test is named TestStep%02d_...: restore that step's file.", n)
		}
	}
	return verdict, nil
}
