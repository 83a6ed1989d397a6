package main

import (
	"math/rand/v2"
	"slices"
	"time"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

// soakKillsPerBatch spreads the kills over many batches, and so over many incidents.
const soakKillsPerBatch = 2

// soakPlan returns a lesson's nth batch, which follows from the seed alone. Its
// kills are tied to progress, so they spread over the batch on any machine.
func soakPlan(seed uint64, lesson course.Lesson, n, kills int) trial.Options {
	random := rand.New(rand.NewPCG(seed, uint64(lesson.Number)<<32|uint64(n)))
	options := trial.Options{
		Bank:        sim.Config{Accounts: lesson.Soak.Accounts, Latency: time.Duration(lesson.Soak.LatencyMillis) * time.Millisecond},
		Concurrency: lesson.Soak.Concurrency, ChunksPerRun: lesson.Soak.ChunksPerRun,
	}
	options.Bank.Seed, options.Bank.Spread, options.Bank.FailRate = random.Uint64(), true, 0.05
	options.Workers = 1 + random.IntN(2)
	if lesson.Sequential {
		options.Children = 1 + random.IntN(4)
	}
	for range kills {
		options.Kills = append(options.Kills, trial.Kill{
			Settled: random.IntN(options.Bank.Accounts),
			After:   time.Duration(random.Int64N(int64(100 * time.Millisecond))),
		})
	}
	slices.SortFunc(options.Kills, func(a, b trial.Kill) int { return a.Settled - b.Settled })

	// An incident's waits are shortened, and its kills are left to the ones above.
	options.CallTimeout = 5 * time.Second
	for _, incident := range trial.Reach(lesson).Mixture(random) {
		incident.Kills, incident.Lasts = 0, (incident.Lasts / 20).Round(time.Millisecond)
		if incident.Name == sim.Throttle.Name {
			incident.Lasts, options.Concurrency = options.Bank.Latency, 60
		}
		if incident.Name != sim.Kill.Name {
			options.Incidents = append(options.Incidents, incident)
		}
	}
	return options
}

// soakShare is the ith of n nearly equal parts of total.
func soakShare(total, n, i int) int { return (total + n - 1 - i) / n }
