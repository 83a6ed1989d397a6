package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

// trials runs a lesson's solution, with any mistakes made in it, once for each
// of the options. Each run has a server of its own, and atOnce of them overlap.
func (b *Bench) trials(
	ctx context.Context, lesson course.Lesson, mistakes []string, pacing harness.ServerOptions, atOnce int, options ...trial.Options,
) ([]trial.Report, error) {
	var combined course.Mistake
	for _, name := range mistakes {
		m, err := lesson.Mistake(name)
		if err != nil {
			return nil, err
		}
		combined.Edits = append(combined.Edits, m.Edits...)
	}
	answer, err := lesson.WithMistake(combined)
	if err != nil {
		return nil, err
	}
	return b.runs(ctx, lesson, answer, len(mistakes) == 0, pacing, atOnce, options...)
}

func (b *Bench) runs(
	ctx context.Context, lesson course.Lesson, answer course.Answer, mustBeRight bool, pacing harness.ServerOptions, atOnce int, options ...trial.Options,
) ([]trial.Report, error) {
	program, err := trial.Build(ctx, lesson, answer)
	if err != nil {
		return nil, err
	}
	defer program.Remove()
	reports := make([]trial.Report, len(options))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i := range options {
		group.Go(func() error {
			target, err := trial.StartPrivate(ctx, b.Server, pacing)
			if err != nil {
				return err
			}
			defer target.Close()
			r, err := trial.Run(ctx, target, program, options[i])
			if r.Problem != "" || (mustBeRight && len(r.Faults) > 0) || len(r.Kills) != len(options[i].Kills) {
				err = errors.Join(err, fmt.Errorf("lesson %d, after %d kills: %s%v", program.Lesson.Number, len(r.Kills), r.Problem, r.Faults))
			}
			reports[i] = r
			return err
		})
	}
	return reports, group.Wait()
}

func (b *Bench) pool(ctx context.Context) error {
	lesson := b.Lessons[3]
	reference := trial.Options{Bank: sim.Config{Accounts: 1000, Latency: 900 * time.Millisecond}, Concurrency: 100}
	reports, err := b.trials(ctx, lesson, nil, harness.ServerOptions{}, 1, reference)
	if err != nil {
		return err
	}
	b.Report(Row{"Pool: 1,000 accounts of 900 ms", reports[0].Seconds, 9, "s", 1.02})

	// The kills fall at different points of the heartbeat's cycle.
	var killed []trial.Options
	for _, after := range []time.Duration{2200, 3400, 4600, 5800, 7000} {
		options := reference
		options.Bank.Spread, options.Kills = true, []trial.Kill{{After: after * time.Millisecond}}
		killed = append(killed, options)
	}
	usual := []string{"heartbeat-every-tenth-account", "resume-from-count", "default-throttling"}
	var repeated, lost, heartbeats [2]float64
	for i, mistakes := range [][]string{nil, usual} {
		if reports, err = b.trials(ctx, lesson, mistakes, harness.ServerOptions{}, len(killed), killed...); err != nil {
			return err
		}
		for _, r := range reports {
			repeated[i] += float64(r.Repeated) / float64(len(reports))
			lost[i] += float64(r.Lost) / float64(len(reports))
			heartbeats[i] += float64(r.Heartbeats) / float64(len(reports))
		}
	}
	b.Report(Row{"Pool: accounts repeated after a kill", repeated[0], repeated[1], "", 0.5})
	b.Report(Row{"Pool: accounts lost after a kill", lost[0], lost[1], "", 0})
	b.Report(Row{"Pool: heartbeats billed in that run", heartbeats[0], heartbeats[1], "", 0})
	return nil
}

func (b *Bench) chunks(ctx context.Context) error {
	accounts := sim.Config{Accounts: 10_000}
	reports, err := b.trials(ctx, b.Lessons[4], nil, harness.ServerOptions{StockPacing: true}, 1,
		trial.Options{Bank: accounts}, trial.Options{Bank: accounts, ChunksPerRun: 1})
	if err != nil {
		return err
	}
	b.Report(Row{"Chunks: 10,000 on a stock server", reports[0].Seconds, reports[1].Seconds, "s", 0.5})
	return nil
}

func (b *Bench) million(ctx context.Context) error {
	reports, err := b.trials(ctx, b.Lessons[4], nil, harness.ServerOptions{}, 1,
		trial.Options{Bank: sim.Config{Accounts: 1_000_000}}, trial.Options{Bank: sim.Config{Accounts: 100_000}},
		trial.Options{Bank: sim.Config{Accounts: 1_000_000}, Workers: 4})
	if err != nil {
		return err
	}
	large, small := reports[0], reports[1]
	microsEach := func(r trial.Report) float64 { return r.Seconds * 1e6 / float64(r.Accounts) }
	b.Report(Row{"Chunks: time an account, 1M to 100k", microsEach(large), microsEach(small), "µs", 1.2})
	b.Report(Row{"Chunks: worker memory, 1M to 100k", float64(large.PeakWorkerBytes) / 1e6, float64(small.PeakWorkerBytes) / 1e6, "MB", 1.5})
	b.Report(Row{"Chunks: a million, 4 workers to 1", reports[2].Seconds, large.Seconds, "s", 0})
	return nil
}
