package bench

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

func job(accounts int, latency time.Duration, concurrency, workers int) trial.Options {
	return trial.Options{
		Bank: sim.Config{Accounts: accounts, Latency: latency, Spread: true, Seed: 1}, Concurrency: concurrency, Workers: workers,
	}
}

// overlap holds the chunks against their floor, which is accounts x latency / concurrency.
func (b *Bench) overlap(ctx context.Context) error {
	jobs := []trial.Options{
		job(27_300, 130*time.Millisecond, 100, 1), job(27_300, 470*time.Millisecond, 400, 4),
		job(8_150, 75*time.Millisecond, 64, 2), job(1_730, 310*time.Millisecond, 150, 1),
	}
	goals := []float64{1.15, 1.3, 0, 0}
	reports, err := b.trials(ctx, b.Lessons[4], nil, harness.ServerOptions{}, 1, jobs...)
	if err != nil {
		return err
	}
	for i, o := range jobs {
		floor := float64(o.Bank.Accounts) * o.Bank.Latency.Seconds() / float64(o.Concurrency)
		what := fmt.Sprintf("Chunks: %s of %v, %d at once", humanize.Comma(int64(o.Bank.Accounts)), o.Bank.Latency, o.Concurrency)
		b.Report(Row{what, reports[i].Seconds, floor, "s", goals[i]})
	}
	return nil
}

// rate holds the pool and the chunks against the time that the bank's rate allows.
func (b *Bench) rate(ctx context.Context) error {
	options := job(3_700, 40*time.Millisecond, 100, 3)
	options.Bank.MaxRate = 330
	for _, lesson := range b.Lessons[3:] {
		reports, err := b.trials(ctx, lesson, nil, harness.ServerOptions{}, 1, options)
		if err != nil {
			return err
		}
		r, accounts := reports[0], float64(options.Bank.Accounts)
		b.Report(Row{fmt.Sprintf("Lesson %d: 3,700 at 330 a second", lesson.Number), r.Seconds, accounts / options.Bank.MaxRate, "s", 1 / 0.9})
		b.Report(Row{fmt.Sprintf("Lesson %d: calls refused, of those", lesson.Number), float64(r.RefusedCalls), accounts, "", 0.01})
	}
	return nil
}

// children holds a window against the least time that one child at a time can take.
func (b *Bench) children(ctx context.Context) error {
	options := job(200, 900*time.Millisecond, 0, 1)
	options.Children = 20
	reports, err := b.trials(ctx, b.Lessons[1], nil, harness.ServerOptions{}, 1, options)
	if err != nil {
		return err
	}
	b.Report(Row{"Children: 200 of 900 ms, 20 at once", reports[0].Seconds, 200 * 0.9, "s", 0.1})
	return nil
}

//go:embed testdata/sliding_window.go
var slidingWindowCode string

// slidingWindow holds the chunks against a window of children with one activity each.
func (b *Bench) slidingWindow(ctx context.Context) error {
	lesson, options := b.Lessons[4], job(5_000, 100*time.Millisecond, 100, 1)
	ours, err := b.trials(ctx, lesson, nil, harness.ServerOptions{}, 1, options)
	if err != nil {
		return err
	}
	answer, err := lesson.WithMistake(course.Mistake{Edits: []course.Edit{
		{File: "worker.go", Old: "r.RegisterWorkflow(InterestAccrualBatchChunked)", New: "registerSlidingWindow(r)"},
	}})
	if err != nil {
		return err
	}
	answer["sliding_window.go"] = slidingWindowCode
	theirs, err := b.runs(ctx, lesson, answer, true, harness.ServerOptions{}, 1, options)
	if err != nil {
		return err
	}
	b.Report(Row{"Chunks to a window of children: time", ours[0].Seconds, theirs[0].Seconds, "s", 0.2})
	b.Report(Row{"Chunks to a window: Actions", float64(ours[0].Actions), float64(theirs[0].Actions), "", 0.01})
	return nil
}
