package bench

import (
	"context"
	"fmt"
	"time"

	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

// strain runs the concurrent patterns on awkward banks. The baseline is the
// floor: the bank's own time at that concurrency.
func (b *Bench) strain(ctx context.Context) error {
	const latency = 250 * time.Millisecond
	cases := []struct {
		name    string
		options trial.Options
		floor   time.Duration
	}{
		{"every account fails", trial.Options{Concurrency: 100, Bank: sim.Config{Accounts: 1000, FailRate: 1}}, 10 * latency},
		{"one account takes 4 s", trial.Options{Concurrency: 100, Bank: sim.Config{Accounts: 1000}, SlowBy: 15 * latency}, 16 * latency},
		{"concurrency 1", trial.Options{Concurrency: 1, Bank: sim.Config{Accounts: 10}}, 10 * latency},
		{"concurrency 1,000", trial.Options{Concurrency: 1000, Bank: sim.Config{Accounts: 2000}}, 2 * latency},
		{"the bank allows 20", trial.Options{Concurrency: 100, Bank: sim.Config{Accounts: 300, MaxInFlight: 20}}, 15 * latency},
	}
	for _, lesson := range b.Lessons[2:5] {
		var options []trial.Options
		for _, c := range cases {
			c.options.Bank.Latency = latency
			options = append(options, c.options)
		}
		reports, err := b.trials(ctx, lesson, nil, harness.ServerOptions{}, 1, options...)
		if err != nil {
			return err
		}
		for i, report := range reports {
			b.Report(Row{fmt.Sprintf("Lesson %d: %s", lesson.Number, cases[i].name), report.Seconds, cases[i].floor.Seconds(), "s", 0})
		}
	}
	return nil
}
