package main

import (
	"math/rand/v2"
	"slices"
	"time"

	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

// soakKillsPerBatch leaves an activity the last of its 3 attempts.
const soakKillsPerBatch = 2

// soakBatches each last a few seconds, so that a kill can come before the first
// checkpoint, between two, or between lesson 5's chunks and runs.
var soakBatches = map[int]trial.Options{
	2: {Bank: sim.Config{Accounts: 8, Latency: 40 * time.Millisecond}},
	3: {Bank: sim.Config{Accounts: 50, Latency: 100 * time.Millisecond}, Concurrency: 10},
	4: {Bank: sim.Config{Accounts: 400, Latency: 200 * time.Millisecond}, Concurrency: 20},
	5: {Bank: sim.Config{Accounts: 1200, Latency: 100 * time.Millisecond}, Concurrency: 30, ChunksPerRun: 2},
}

// soakPlan returns a lesson's nth batch, which follows from the seed alone. Its
// kills are tied to progress, so they spread over the batch on any machine.
func soakPlan(seed uint64, lesson, n, kills int) trial.Options {
	random := rand.New(rand.NewPCG(seed, uint64(lesson)<<32|uint64(n)))
	options := soakBatches[lesson]
	options.Bank.Seed, options.Bank.Spread, options.Bank.FailRate = random.Uint64(), true, 0.05
	options.Workers = 1 + random.IntN(2)
	for range kills {
		options.Kills = append(options.Kills, trial.Kill{
			Settled: random.IntN(options.Bank.Accounts),
			After:   time.Duration(random.Int64N(int64(100 * time.Millisecond))),
		})
	}
	slices.SortFunc(options.Kills, func(a, b trial.Kill) int { return a.Settled - b.Settled })
	return options
}

// soakShare is the ith of n nearly equal parts of total.
func soakShare(total, n, i int) int { return (total + n - 1 - i) / n }
