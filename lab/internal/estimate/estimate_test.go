package estimate_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/estimate"
	"temporallab/lab/sim"
	chunked "temporallab/solutions/lesson05-chunked"
)

func job(items int, latency time.Duration) estimate.Job {
	return estimate.Job{Items: items, Latency: latency, Concurrency: 100, Children: 1, Activities: estimate.CourseActivities}
}

func TestTheReferenceJobIsNearItsMeasuredFigures(t *testing.T) {
	all := job(1000, 900*time.Millisecond).All()
	for i, measured := range []struct{ seconds, events, bytes, actions, within float64 }{
		{1024, 58_253, 8.0e6, 9376, 0.15}, {16.3, 5191, 1.2e6, 1002, 0.3}, {12.0, 11, 232e3, 14, 0.15}, {11.5, 35, 35e3, 30, 0.15},
	} {
		e := all[i]
		assert.InEpsilonSlice(t, []float64{measured.seconds, measured.events, measured.bytes, measured.actions},
			[]float64{e.Seconds, float64(e.Events), float64(e.HistoryBytes), float64(e.Actions)}, measured.within, e.Pattern)
		assert.Empty(t, e.Problem)
	}
}

func TestTheAverageChildIsTheSimulatedOne(t *testing.T) {
	sum := 0
	for n := range 1600 {
		sum += sim.Operations(n)
	}
	require.InDelta(t, estimate.CourseActivities, float64(sum)/1600, 1e-9)
}

func TestALimitRulesAPatternOut(t *testing.T) {
	problems := func(j estimate.Job) (texts []string) {
		for _, e := range j.All() {
			texts = append(texts, e.Problem)
		}
		return texts
	}
	assert.Equal(t, []string{"", "", "", ""}, problems(job(estimate.MaxListedItems, time.Second)))
	for i, problem := range problems(job(estimate.MaxListedItems+1, time.Second)) {
		assert.Equal(t, i < 3, problem != "", "lesson %d", i+2)
	}
	assert.Contains(t, problems(job(15_000, 10*time.Minute))[2], "Deadline is 24 hours")
	assert.Empty(t, problems(job(15_000, 10*time.Minute))[3])
}

func TestNonsenseIsRefused(t *testing.T) {
	for says, change := range map[string]func(*estimate.Job){
		"items must":  func(j *estimate.Job) { j.Items = 0 },
		"latency":     func(j *estimate.Job) { j.Latency = -1 },
		"concurrency": func(j *estimate.Job) { j.Concurrency = 0 },
		"children":    func(j *estimate.Job) { j.Children = 401 },
		"activities":  func(j *estimate.Job) { j.Activities = math.NaN() },
		"rate":        func(j *estimate.Job) { j.Rate = -1 },
	} {
		j := job(10, time.Second)
		change(&j)
		assert.ErrorContains(t, j.Check(), says)
	}
}

func TestAnyJobGetsSaneFiguresAndTheCoursesOwnChoice(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	upTo := func(most float64) int { return int(math.Pow(most, r.Float64())) }
	for range 5000 {
		j := job(upTo(1e8), time.Duration(upTo(60_000)-1)*time.Millisecond)
		j.Concurrency, j.Children, j.Exact = upTo(5000), upTo(400), r.IntN(2) == 0
		require.NoError(t, j.Check())
		choice := chunked.Choose(chunked.Batch{Items: j.Items, PerItem: j.Latency, Concurrency: j.Concurrency, Priority: chunked.Cost})
		require.Equal(t, choice == chunked.Chunks, j.All()[3].Recommended, "%+v", j)

		j.Rate = float64(r.IntN(2) * upTo(10_000))
		for _, e := range j.All() {
			floor := float64(j.Items) * j.Latency.Seconds() / float64(e.AtOnce)
			if j.Rate > 0 {
				floor = max(floor, float64(j.Items)/j.Rate)
			}
			require.GreaterOrEqual(t, e.Seconds, 0.99*floor, "%+v %+v", j, e)
			require.True(t, 0 < e.FewestEvents && e.FewestEvents <= e.Events && e.Events <= e.MostEvents, "%+v %+v", j, e)
			require.Positive(t, min(e.HistoryBytes, e.Actions), "%+v %+v", j, e)
		}
	}
}
