package bench

import (
	"context"
	"errors"
	"fmt"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/stepreport"
)

// serverSteps times each solution's server steps on the tuned server, and on
// the same server with a stock dev server's pacing.
func (b *Bench) serverSteps(ctx context.Context) error {
	for _, lesson := range b.Lessons {
		solution, err := lesson.Solution()
		if err != nil {
			return err
		}
		var seconds [2]float64
		for i, pacing := range []string{"LAB_STOCK_PACING=", "LAB_STOCK_PACING=1"} {
			verdict, err := lesson.Judge(ctx, solution, course.TestOptions{Env: []string{pacing}})
			if failure, failed := verdict.FirstFailure(); err != nil || failed || verdict.Broken != "" {
				return errors.Join(err, fmt.Errorf("lesson %d with %s: %s%s", lesson.Number, pacing, failure.Output, verdict.Broken))
			}
			for _, step := range verdict.Steps {
				if step.Kind == stepreport.OnServer {
					seconds[i] += step.Elapsed.Seconds()
				}
			}
		}
		goal := 1.0 / 2
		if lesson.Sequential {
			goal = 1.0 / 5
		}
		b.Report(Row{fmt.Sprintf("Server steps of lesson %d", lesson.Number), seconds[0], seconds[1], "s", goal})
	}
	return nil
}
