package bench

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/trial"
)

// estimates holds lab estimate against real runs. Each row is the size of an
// error, in percent, and its baseline is the error that is allowed.
func (b *Bench) estimates(ctx context.Context) error {
	const ms = time.Millisecond
	window, paced := job(130, 450*ms, 0, 1), job(2_900, 35*ms, 70, 1)
	window.Children, paced.Bank.MaxRate = 6, 410
	for i, jobs := range [][]trial.Options{
		{job(23, 170*ms, 0, 1), window},
		{job(1_370, 410*ms, 80, 1), job(310, 90*ms, 5, 1)},
		{job(2_340, 270*ms, 85, 1), job(640, 55*ms, 6, 1), paced},
		{job(21_400, 45*ms, 120, 1), job(3_260, 140*ms, 55, 1), paced},
	} {
		lesson := b.Lessons[i+1]
		allowed := 15.0
		if lesson.Number < 4 {
			allowed = 30 // the server's speed is much of their time
		}
		reports, err := b.trials(ctx, lesson, nil, harness.ServerOptions{}, 1, jobs...)
		if err != nil {
			return err
		}
		for k, r := range reports {
			e := jobs[k].Estimate(lesson)
			row := func(what string, estimated, measured, allowed float64) {
				title := fmt.Sprintf("Lesson %d, %s items: %s", lesson.Number, humanize.Comma(int64(r.Accounts)), what)
				b.Report(Row{title, 100 * math.Abs(estimated-measured) / measured, allowed, "%", 1})
			}
			row("time", e.Seconds, r.Seconds, allowed)
			if lesson.Number >= 4 {
				row("events", float64(e.Events), float64(r.Events), allowed)
			} else { // where events vary, the error is the distance to the stated range
				row("events' range", float64(min(max(int64(r.Events), e.FewestEvents), e.MostEvents)), float64(r.Events), 2)
			}
			row("history", float64(e.HistoryBytes), float64(r.HistoryBytes), allowed)
			row("Actions", float64(e.Actions), float64(r.Actions), allowed)
		}
	}
	return nil
}
