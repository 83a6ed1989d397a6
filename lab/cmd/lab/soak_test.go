package main

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/trial"
)

func batchLessons(t *testing.T) []course.Lesson {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	return cli{lessons: lessons}.compareLessons()
}

// soakWith runs the schedule, with outcome in place of real batches.
func soakWith(t *testing.T, kills int, outcome func(trial.Options) trial.Report) ([]*soakTally, error) {
	s := &soaker{soakFlags: soakFlags{jobs: 3, seed: 1}}
	for i, lesson := range batchLessons(t) {
		s.tallies = append(s.tallies, &soakTally{Lesson: lesson.Number, program: &trial.Program{Lesson: lesson}, owed: soakShare(kills, 4, i)})
	}
	return s.tallies, s.run(t.Context(), func(_ context.Context, _ *trial.Program, o trial.Options) (trial.Report, error) {
		assert.LessOrEqual(t, len(o.Kills), 2)
		return outcome(o), nil
	})
}

func TestSoakMakesUpForKillsThatCameTooLate(t *testing.T) {
	for kills := 4; kills < 60; kills++ {
		tallies, err := soakWith(t, kills, func(o trial.Options) trial.Report {
			return trial.Report{OK: true, Kills: make([]trial.LandedKill, o.Bank.Seed%uint64(len(o.Kills)+1))}
		})
		require.NoError(t, err)
		landed := 0
		for _, tally := range tallies {
			assert.InDelta(t, kills/4, tally.Kills, 1)
			landed += tally.Kills
		}
		assert.Equal(t, kills, landed)
	}
}

func TestSoakGivesUpIfNoKillEverLands(t *testing.T) {
	_, err := soakWith(t, 4, func(trial.Options) trial.Report { return trial.Report{OK: true} })
	assert.ErrorContains(t, err, "before a kill can land")
}

func TestSoakStopsAtALoss(t *testing.T) {
	tallies, err := soakWith(t, 200, func(trial.Options) trial.Report {
		return trial.Report{Lost: 1, Faults: []string{"Lost: acct-0000007."}, Kills: make([]trial.LandedKill, 2)}
	})
	require.NoError(t, err)
	var out strings.Builder
	require.ErrorIs(t, cli{out: &out}.soakPrint(tallies, false), errReported)
	assert.Contains(t, out.String(), "acct-0000007")
	assert.LessOrEqual(t, tallies[0].Batches, 3)
}

func TestSoakPlansFollowFromTheSeed(t *testing.T) {
	for _, lesson := range batchLessons(t) {
		for n := range 50 {
			plan := soakPlan(1, lesson, n, 2)
			require.NoError(t, plan.Check(lesson))
			// An incident holds a function, which only its printed address can compare.
			assert.Equal(t, fmt.Sprint(plan), fmt.Sprint(soakPlan(1, lesson, n, 2)))
			assert.NotEqual(t, fmt.Sprint(plan), fmt.Sprint(soakPlan(2, lesson, n, 2)))
		}
	}
}
