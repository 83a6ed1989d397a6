package progress_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/course/toycourse"
	"temporallab/lab/internal/progress"
)

type learner struct {
	*testing.T
	lesson course.Lesson
	cache  progress.Cache
}

func newLearner(t *testing.T, code string) learner {
	t.Parallel()
	l := learner{t, toycourse.New(t)[0], progress.Cache{Dir: t.TempDir()}}
	l.save(code)
	return l
}

func (l learner) save(code string) { toycourse.Write(l.T, l.lesson.Dir(), "answer.go", code) }

// check also reports whether the tests ran.
func (l learner) check(options progress.Options) (s progress.Standing, ran bool) {
	options.OnStart = func(int) { ran = true }
	s, err := l.cache.Check(l.Context(), l.lesson, options)
	require.NoError(l, err)
	return s, ran
}

// cached reports whether the next check would do without the tests.
func (l learner) cached() bool {
	ctx, cancel := context.WithCancel(l.Context())
	cancel()
	_, err := l.cache.Check(ctx, l.lesson, progress.Options{})
	return err == nil
}

func TestStubsNeedNoRun(t *testing.T) {
	s, ran := newLearner(t, toycourse.Stub).check(progress.Options{})
	require.False(t, ran)
	require.True(t, s.Untouched)
	require.Equal(t, 1, s.Step)
}

func TestVerdictIsReusedUntilAFileChanges(t *testing.T) {
	l := newLearner(t, toycourse.Code("ok", "wrong", "ok"))
	first, _ := l.check(progress.Options{})
	require.Equal(t, []int{2, 1}, []int{first.Step, first.Verdict.Passed()})
	again, ran := l.check(progress.Options{})
	require.False(t, ran)
	require.Equal(t, first, again)

	l.save("package toy\n\nvar Answers = nope\n")
	broken, _ := l.check(progress.Options{})
	require.Contains(t, broken.Verdict.Broken, "answer.go:3:15: undefined: nope")
	require.Equal(t, 2, broken.Step, "a compile error keeps the learner's place")
	require.True(t, l.cached())
	_, ran = l.check(progress.Options{Rerun: true})
	require.True(t, ran)
}

func TestMachinesFaultsAreNotCached(t *testing.T) {
	for name, answer := range map[string]string{"no server": "machine", "killed": "die"} {
		t.Run(name, func(t *testing.T) {
			l := newLearner(t, toycourse.Code("ok", answer, "ok"))
			s, _ := l.check(progress.Options{})
			require.Equal(t, 2, s.Step)
			require.False(t, l.cached())
		})
	}
}

func TestCancelledRunIsNotCached(t *testing.T) {
	l := newLearner(t, toycourse.Code("ok", "hang", "ok"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := l.cache.Check(ctx, l.lesson, progress.Options{OnStep: func(course.StepResult) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	require.False(t, l.cached())
}

func TestSaveDuringARunIsNotCached(t *testing.T) {
	wrong := toycourse.Code("wrong", "ok", "ok")
	l := newLearner(t, wrong)
	s, err := l.cache.Check(t.Context(), l.lesson, progress.Options{OnStart: func(int) { l.save(toycourse.Solution) }})
	require.NoError(t, err)
	require.True(t, s.Done())
	l.save(wrong)
	require.False(t, l.cached())
}

func TestCurrentStepRunsFirstButAnEarlierFailureWins(t *testing.T) {
	l := newLearner(t, toycourse.Code("ok", "wrong", "ok"))
	var order []int
	s, _ := l.check(progress.Options{From: 3, OnStep: func(step course.StepResult) { order = append(order, step.Number) }})
	require.Equal(t, []int{3, 1, 2}, order)
	require.Equal(t, []int{2, 1}, []int{s.Step, s.Verdict.Passed()})
}

func TestSkippingIsNotProgress(t *testing.T) {
	l := newLearner(t, toycourse.Code("ok", "wrong", "ok"))
	s, _ := l.check(progress.Options{Skip: []int{2}})
	require.True(t, s.Done())
	require.False(t, l.cached())
}

func TestCacheThatCannotBeWritten(t *testing.T) {
	l := newLearner(t, toycourse.Solution)
	l.cache.Dir = filepath.Join(l.lesson.Root, "go.mod", "cache")
	s, _ := l.check(progress.Options{})
	require.Equal(t, toycourse.Steps, s.Verdict.Passed())
}

func TestMissingStepIsNotAPass(t *testing.T) {
	l := newLearner(t, toycourse.Solution)
	toycourse.Write(t, l.lesson.Dir(), "step02_toy_test.go", "package toy\n")
	s, _ := l.check(progress.Options{})
	require.False(t, s.Done())
	require.Contains(t, s.Verdict.Broken, "TestStep02_")

	require.NoError(t, os.Remove(filepath.Join(l.lesson.Dir(), "step02_toy_test.go")))
	_, err := l.cache.Check(t.Context(), l.lesson, progress.Options{})
	require.ErrorContains(t, err, "step02_toy_test.go is missing")
}
