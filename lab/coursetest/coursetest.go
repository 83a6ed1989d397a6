// Package coursetest judges a solution with its lesson's own tests.
package coursetest

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	_ "temporallab/lab/labtest" // so that a change to the kit outdates go test's cached result
)

// Solution judges the solution in the current folder, and reports each step as
// a subtest. Under go test -race the steps run under -race too.
func Solution(t *testing.T) {
	here, err := os.Getwd()
	require.NoError(t, err)
	lessons, err := course.Lessons()
	require.NoError(t, err)
	i := slices.IndexFunc(lessons, func(l course.Lesson) bool { return l.Name == filepath.Base(here) })
	require.NotEqual(t, -1, i, "%s is not a solution's folder", here)
	answer, err := lessons[i].Solution()
	require.NoError(t, err)
	t.Log("LAB_SERVER:", os.Getenv("LAB_SERVER")) // reading it makes it part of the cached result's key

	outcome, err := course.Case{Lesson: lessons[i], Answer: answer, Race: underRace()}.Run(t.Context(), 1, course.TestOptions{})
	require.NoError(t, err)
	for _, step := range outcome.Verdict.Steps {
		t.Run(step.Test, func(t *testing.T) {
			_, _ = t.Output().Write([]byte(step.Output))
			if step.Status == course.Skipped {
				t.SkipNow()
			}
			if step.Status == course.Failed {
				t.Fail()
			}
		})
	}
	if outcome.Mismatch != "" {
		t.Errorf("the solution is wrong: %s\n%s", outcome.Mismatch, outcome.Verdict.Broken)
	}
}

func underRace() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
