package trial

import (
	"context"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/server"
	"temporallab/lab/sim"
)

var private *Target

func TestMain(m *testing.M) {
	// A worker that read this setting would fail, so every test shows that none does.
	if err := os.Setenv("TEMPORAL_PROFILE", "no-such-profile"); err != nil {
		log.Fatal(err)
	}
	program, err := server.Find(context.Background(), func(server.Progress) {})
	if err == nil {
		private, err = StartPrivate(context.Background(), program, harness.ServerOptions{})
	}
	if err != nil {
		log.Fatal(err)
	}
	defer private.Close()
	m.Run()
}

type answerer func(course.Lesson) (course.Answer, error)

var solution answerer = course.Lesson.Solution

func mistake(name string) answerer {
	return func(lesson course.Lesson) (course.Answer, error) {
		mistakes, err := lesson.Mistakes()
		if err != nil {
			return nil, err
		}
		return lesson.WithMistake(mistakes[slices.IndexFunc(mistakes, func(m course.Mistake) bool { return m.Name == name })])
	}
}

func tryBuild(t *testing.T, number int, answerOf answerer) (*Program, error) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	answer, err := answerOf(lessons[number-1])
	require.NoError(t, err)
	return Build(t.Context(), lessons[number-1], answer)
}

func build(t *testing.T, number int, answerOf answerer) *Program {
	program, err := tryBuild(t, number, answerOf)
	require.NoError(t, err)
	t.Cleanup(program.Remove)
	return program
}

func measure(t *testing.T, program *Program, options Options) Report {
	report, err := Run(t.Context(), private, program, options)
	require.NoError(t, err)
	return report
}

func TestAKilledPoolLosesNothing(t *testing.T) {
	t.Parallel()
	config := sim.Config{Accounts: 100, Latency: 40 * time.Millisecond, FailRate: 0.1, MaxInFlight: 3}
	report := measure(t, build(t, 4, solution), Options{
		Bank: config, Concurrency: 4, Workers: 2, Kills: []Kill{{Settled: 5}, {After: time.Hour}},
	})

	assert.True(t, report.OK, "%+v", report)
	assert.Len(t, report.Kills, 1, "the second kill would have come after the end")
	assert.Positive(t, report.Failed)
	assert.Equal(t, 100, report.Credited+report.Failed)
	assert.Equal(t, 11, report.Events)
	assert.Equal(t, 3+report.Heartbeats, report.Actions, "a start, and two attempts")
	assert.LessOrEqual(t, report.PeakInFlight, 3)
	assert.Positive(t, report.PeakWorkerBytes)
	assert.Len(t, report.Timeline, 100)
}

func TestTheLedgerShowsALossThatTheWorkflowHides(t *testing.T) {
	t.Parallel()
	// The first heartbeat after the ninth account may have been under way already.
	report := measure(t, build(t, 4, mistake("resume-from-count")), Options{
		Bank: sim.Config{Accounts: 10}, SlowAccount: 2, SlowBy: time.Hour, Kills: []Kill{{Settled: 9, Heartbeats: 3}},
	})

	assert.False(t, report.OK)
	assert.Equal(t, 10, report.Result.Credited)
	assert.Equal(t, []int{9, 1, 1}, []int{report.Credited, report.Lost, report.Repeated})
	assert.Contains(t, report.Faults[0], "account 2 lost")
	assert.Equal(t, Lost, report.Timeline[2].Outcome)
	assert.GreaterOrEqual(t, report.Heartbeats, 3, "the killed worker's heartbeats count")
}

func TestChunksAreCountedOverEveryRun(t *testing.T) {
	t.Parallel()
	report := measure(t, build(t, 5, solution), Options{Bank: sim.Config{Accounts: 1200}, ChunksPerRun: 1})

	assert.True(t, report.OK, "%+v", report)
	assert.Equal(t, 1200, report.Credited)
	assert.GreaterOrEqual(t, report.Executions, 3)
	assert.Equal(t, 3*17+11, report.Events, "three runs list a page and process it, and the last finds its page empty")
	assert.LessOrEqual(t, len(report.Timeline), MaxSpans)
}

func TestCheckoutsAreMeasuredSideBySide(t *testing.T) {
	t.Parallel()
	report := measure(t, build(t, 1, solution), Options{Bank: sim.Config{Accounts: 6, FailRate: 0.5, Seed: 1}, Concurrency: 2})

	require.True(t, report.OK, "%+v", report)
	assert.Equal(t, []float64{13, 23}, []float64{report.Local.Events, report.Regular.Events})
	assert.Equal(t, []float64{2, 0}, []float64{report.Local.Markers, report.Regular.Markers})
	assert.Positive(t, report.Failed)
	assert.Equal(t, 6, report.Credited+report.Failed)
}

func TestADeadEndIsExplained(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		lesson, accounts int
		answer           answerer
		says             string
	}{
		"stubs":         {4, 5, course.Lesson.Stubs, "The code is not finished"},
		"too much data": {3, 1000, mistake("whole-list-to-each-activity"), "larger than 4 MiB"},
		"2,001 at once": {3, 2001, mistake("all-at-once"), "limit of 2,000 pending activities"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := measure(t, build(t, c.lesson, c.answer), Options{Bank: sim.Config{Accounts: c.accounts}})
			assert.False(t, report.OK)
			assert.Contains(t, report.Problem, c.says)
		})
	}
}

func TestACrashedWorkerIsExplained(t *testing.T) {
	t.Parallel()
	program := build(t, 4, func(lesson course.Lesson) (course.Answer, error) {
		answer, err := lesson.Solution()
		if err == nil {
			answer["boom.go"] = "package pool\n\nfunc init() { panic(`boom`) }\n"
		}
		return answer, err
	})
	report := measure(t, program, Options{Bank: sim.Config{Accounts: 1}})
	assert.Contains(t, report.Problem, "panicked at boom.go:3")
}

func TestACompileErrorNamesTheLine(t *testing.T) {
	t.Parallel()
	_, err := tryBuild(t, 4, func(course.Lesson) (course.Answer, error) {
		return course.Answer{"pool.go": "package pool\n\nvar _ = missing\n"}, nil
	})
	require.ErrorAs(t, err, new(CompileError))
	assert.ErrorContains(t, err, "pool.go:3")
}

func TestAReceiptForADeclinedCardIsAFault(t *testing.T) {
	t.Parallel()
	program := build(t, 1, func(lesson course.Lesson) (course.Answer, error) {
		answer, err := lesson.Solution()
		if err == nil {
			const handled = "return shop.Receipt{}, chargeError(err)"
			require.Contains(t, answer["workflow.go"], handled)
			answer["workflow.go"] = strings.Replace(answer["workflow.go"], handled, "return receipt, nil", 1)
		}
		return answer, err
	})
	report := measure(t, program, Options{Bank: sim.Config{Accounts: 3, FailRate: 1}})
	assert.False(t, report.OK)
	assert.Equal(t, []string{"Orders that got a receipt although their card was declined: 3."}, report.Faults)
}

func TestATerminatedWorkflowGivesTheReason(t *testing.T) {
	t.Parallel()
	report := measure(t, build(t, 4, solution), Options{
		Bank: sim.Config{Accounts: 1}, SlowBy: time.Hour,
		Started: func(id string) {
			assert.NoError(t, private.client.TerminateWorkflow(t.Context(), id, "", "out of budget"))
		},
	})
	assert.Equal(t, "The workflow was terminated:\n\nout of budget", report.Problem)
}

func TestADeadServerIsNotTheAnswersProblem(t *testing.T) {
	t.Parallel()
	doomed, err := harness.FindForTests(t.Context())
	require.NoError(t, err)
	target, err := StartPrivate(t.Context(), doomed, harness.ServerOptions{})
	require.NoError(t, err)
	defer target.Close()

	// With this account, no stall would be noticed for hours.
	_, err = Run(t.Context(), target, build(t, 4, solution), Options{
		Bank: sim.Config{Accounts: 1}, SlowBy: time.Hour, Started: func(string) { target.private.Stop() },
	})
	require.ErrorIs(t, err, harness.ErrServerGone)
	assert.ErrorContains(t, err, target.Address)
	assert.NotContains(t, err.Error(), "terminate")
}
