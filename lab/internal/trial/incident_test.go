package trial

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/sim"
)

func TestDeploysStopRealWorkersAndTheirCostIsReported(t *testing.T) {
	t.Parallel()
	deploys := sim.Deploys
	deploys.Deploys = 2
	report, err := RunWithCost(t.Context(), private, build(t, 4, solution), Options{
		Bank: sim.Config{Accounts: 60, Latency: 50 * time.Millisecond}, Concurrency: 2, Incidents: []sim.Incident{deploys},
	})
	require.NoError(t, err)

	require.True(t, report.OK, "%+v", report)
	assert.Len(t, report.Deploys, 2)
	assert.Empty(t, report.Kills)
	assert.Equal(t, 60, report.Credited)
	assert.Equal(t, report.Seconds-report.Cost.CalmSeconds, report.Cost.ExtraSeconds)
	assert.Zero(t, report.Cost.ExtraEvents, "a retry adds no event")
}

func TestTroubleThatWillNotPassMustFailTheBatch(t *testing.T) {
	t.Parallel()
	options := Options{Bank: sim.Config{Accounts: 600}, Incidents: []sim.Incident{sim.BadBank}}

	report := measure(t, build(t, 5, solution), options)
	assert.True(t, report.OK, "%+v", report)
	assert.Contains(t, report.RightFailure, "wrong page")
	assert.Zero(t, report.Lost, "the batch has said that it did not finish")

	report = measure(t, build(t, 5, mistake("short-page-taken-for-the-end")), Options{Bank: sim.Config{Accounts: 6}, Incidents: options.Incidents})
	assert.False(t, report.OK)
	assert.Contains(t, report.Faults[0], "ended as Completed")
}

func TestRealTimeoutsLeaveAKilledAttemptToTheServer(t *testing.T) {
	t.Parallel()
	// Lesson 2's attempts last as long as the CallTimeout. The kill comes in the middle of account 1's first.
	report := measure(t, build(t, 2, solution), Options{
		Bank: sim.Config{Accounts: 3}, CallTimeout: 3 * time.Second, RealTimeouts: true,
		SlowAccount: 1, SlowBy: 2 * time.Second, Kills: []Kill{{Settled: 1, After: time.Second}},
	})
	require.True(t, report.OK, "%+v", report)
	require.Len(t, report.Kills, 1)
	assert.Greater(t, report.LongestPause, 3.0+2, "the timeout, and then the slow call again")
}

func TestAnIncidentMustBeAbleToHappen(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	assert.ErrorContains(t, CheckIncident(lessons[0], sim.Outage), "happen to batches")
	assert.ErrorContains(t, CheckIncident(lessons[1], sim.Throttle), "one account at a time")
	assert.ErrorContains(t, CheckIncident(lessons[3], sim.SlowPage), "reads no pages")
	for _, incident := range sim.Incidents {
		assert.NoError(t, CheckIncident(lessons[4], incident))
	}
	_, err = FindIncident("flood")
	assert.ErrorContains(t, err, "stuck-account")
}
