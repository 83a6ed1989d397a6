package main

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/trial"
)

func TestJSONIsPrintedAlsoWithoutAServer(t *testing.T) {
	t.Setenv("LAB_SERVER", "no-such-server")
	lessons, err := course.Lessons()
	require.NoError(t, err)
	flags := compareFlags{runJob: compareTinyJob()}
	flags.json = true

	var run, compare strings.Builder
	require.ErrorContains(t, cli{lessons: lessons, out: &run}.runLesson(t.Context(), lessons[3], runCode{solution: true}, &flags.runJob), "no-such-server")
	require.ErrorContains(t, cli{lessons: lessons, out: &compare}.compare(t.Context(), &flags), "no-such-server")
	for _, printed := range []string{"[" + run.String() + "]", compare.String()} {
		var reports []trial.Report
		require.NoError(t, json.Unmarshal([]byte(printed), &reports))
		require.Len(t, reports, 1)
		assert.False(t, reports[0].OK)
		assert.True(t, reports[0].MachineFault)
		assert.Contains(t, reports[0].Problem, "no-such-server")
	}
}

// Ctrl-C is how run --ui ends, so it must not hide how the run went.
func TestAFinishedRunKeepsItsExitCodeAfterCtrlC(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	assert.Equal(t, 0, exitCode(ctx, nil, true))
	assert.Equal(t, exitFailure, exitCode(ctx, errReported, true))
	assert.Equal(t, exitInterrupted, exitCode(ctx, context.Cause(ctx), true), "the run had not finished")
}

func TestOneOfAThingIsSingular(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	job := compareTinyJob()
	job.Bank.Accounts = 1
	assert.Equal(t, "1 order, 2 at a time", job.describe(lessons[0]))
	assert.Equal(t, "1 account of 0s, 2 at a time", job.describe(lessons[3]))
	assert.Contains(t, job.conditions("a server"), ", 1 worker, ")
	assert.Equal(t, []string{"-1 event", "+0 events", "+2,000 events"}, []string{signed(-1, "event"), signed(0, "event"), signed(2000, "event")})
}
