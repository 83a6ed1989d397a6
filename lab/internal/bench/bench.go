// Package bench measures the course against its speed goals. Each figure is
// taken beside its baseline in the same run, so a ratio holds on any machine.
package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/proc"
)

// Row is one measurement and its baseline.
type Row struct {
	What           string
	Ours, Baseline float64
	Unit           string
	Goal           float64 // the most that Ours/Baseline may be; 0 if there is no goal
}

// Bench is what the benchmarks share.
type Bench struct {
	Lessons []course.Lesson
	Server  harness.Program
	Scratch string // an empty folder
	Report  func(Row)
}

// Benchmark is a group of rows that can be run by itself.
type Benchmark struct {
	Name string
	Run  func(*Bench, context.Context) error
}

// All are the benchmarks, quickest first.
var All = []Benchmark{
	{"history", (*Bench).history},
	{"pool", (*Bench).pool},
	{"chunks", (*Bench).chunks},
	{"strain", (*Bench).strain},
	{"rate", (*Bench).rate},
	{"steps", (*Bench).serverSteps},
	{"verdict", (*Bench).verdicts},
	{"tests", (*Bench).ownTests},
	{"estimate", (*Bench).estimates},
	{"overlap", (*Bench).overlap},
	{"children", (*Bench).children},
	{"million", (*Bench).million},
	{"window", (*Bench).slidingWindow},
	{"cold", (*Bench).coldStart},
}

// medians runs the tasks in turn, so that a busy moment falls on all alike,
// and returns each one's median in seconds. A first round warms the caches.
func medians(rounds int, tasks ...func() (time.Duration, error)) ([]float64, error) {
	samples := make([][]time.Duration, len(tasks))
	for range 1 + rounds {
		for i, task := range tasks {
			elapsed, err := task()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], elapsed)
		}
	}
	seconds := make([]float64, len(tasks))
	for i, s := range samples {
		seconds[i] = slices.Sorted(slices.Values(s[1:]))[rounds/2].Seconds()
	}
	return seconds, nil
}

// timedGo runs the go command, and checks by its output that it did its job.
func timedGo(ctx context.Context, dir string, env []string, wantOutput string, args ...string) (time.Duration, error) {
	var output strings.Builder
	start := time.Now()
	err := proc.Go{Dir: dir, Env: env}.Run(ctx, &output, &output, args...)
	elapsed := time.Since(start)
	// A step that is meant to fail also exits with 1.
	if ctx.Err() != nil || !strings.Contains(output.String(), wantOutput) || (err != nil && !strings.Contains(wantOutput, "FAIL")) {
		return 0, errors.Join(err, fmt.Errorf("go %v did not say %q, but:\n%s", args, wantOutput, &output))
	}
	return elapsed, nil
}
