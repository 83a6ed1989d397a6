package labtest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/stepreport"
)

const ownTests = `package mine_test

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep01_Mine(t *testing.T) {
	labtest.InMemory(t, "like a step", "", func(step *labtest.Step) { step.Failf("My own failure.") })
}

func TestOrdinary(t *testing.T) { labtest.InMemory(t, "ordinary", "", func(*labtest.Step) {}) }
`

func TestStepsReportAsData(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	lesson := lessons[0]
	solution, err := lesson.Solution()
	require.NoError(t, err)
	module, remove, err := lesson.Assemble(solution)
	require.NoError(t, err)
	defer remove()
	clause, _, _ := strings.Cut(solution["worker.go"][strings.Index(solution["worker.go"], "package "):], "\n")
	mine := strings.Replace(ownTests, "package mine", clause, 1)
	require.NoError(t, os.WriteFile(filepath.Join(module.Dir, "step01_a_test.go"), []byte(mine), 0o644))
	keepBinary := "-o=" + filepath.Join(module.Dir, "lesson.test")

	t.Run("each step gives its number, kind, files and verdict", func(t *testing.T) {
		verdict, err := module.Test(t.Context(), course.TestOptions{Flags: []string{keepBinary}, Env: []string{"LAB_SERVER=no-such-server"}})
		require.NoError(t, err)
		require.Len(t, verdict.Steps, len(lesson.StepTests))
		assert.Equal(t, stepreport.Report{Number: 1, Kind: stepreport.InMemory, Files: []string{"activities.go"}, Verdict: stepreport.Passed}, verdict.Steps[0].Report)
		failure, _ := verdict.FirstFailure()
		assert.Equal(t, stepreport.OnServer, failure.Kind)
		assert.Equal(t, stepreport.MachineFault, failure.Verdict)
		assert.False(t, verdict.Repeatable())
		assert.Equal(t, stepreport.Skipped, verdict.Steps[failure.Number].Verdict)
	})

	t.Run("a learner's own test may use the kit, and is not a step", func(t *testing.T) {
		var said strings.Builder
		require.Error(t, module.Run(t.Context(), &said, &said, "test", "-v", "-vet=off", "-ldflags=-s -w", keepBinary, "-run=Step01|Ordinary"))
		assert.Contains(t, said.String(), "    like a step\n    \n    My own failure.\n--- FAIL: TestStep01_Mine")
		assert.Contains(t, said.String(), "--- PASS: TestOrdinary")
		assert.Contains(t, said.String(), "--- PASS: "+lesson.Tests()[0])
		assert.NotContains(t, said.String(), "ATTR", "reports are only for go test -json")
	})
}

func TestAStepThatCrashesItsProcessStillReports(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	mistake, err := lessons[3].Mistake("accident-goroutine-panics")
	require.NoError(t, err)
	crash, err := lessons[3].MistakeCase(mistake)
	require.NoError(t, err)
	outcome, err := crash.Run(t.Context(), 1, course.TestOptions{})
	require.NoError(t, err)
	require.Empty(t, outcome.Mismatch)
	failure, _ := outcome.Verdict.FirstFailure()
	assert.Contains(t, failure.Output, "A goroutine of yours panicked")
	assert.Equal(t, []string{mistake.Edits[0].File}, failure.Files)
	assert.NotContains(t, failure.Output, "Hint  ", "lab gives its own directions")
}
