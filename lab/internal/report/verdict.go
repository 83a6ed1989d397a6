package report

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/stepreport"
)

// Failure returns what the compiler or the first failing step said.
func Failure(v course.Verdict) string {
	if v.Broken != "" {
		return prose.Escape(v.Broken) + "\n"
	}
	failure, _ := v.FirstFailure()
	return prose.Escape(failure.Output)
}

// FailureWithDirections also says what to edit, if the learner's code is at fault.
func FailureWithDirections(v course.Verdict) string {
	if failure, _ := v.FirstFailure(); failure.Verdict == stepreport.Failed {
		return Failure(v) + failure.Directions()
	}
	return Failure(v)
}

// Passed returns the line for a step that passed.
func Passed(step course.StepHints) string {
	return fmt.Sprintf("%s  Step %d: %s\n", text.FgGreen.Sprint("ok"), step.Number, step.Title)
}

// Outcomes writes the table of lab verify, and returns how many verdicts were
// wrong. Above it is what the steps said in those cases, or with all in every case.
func Outcomes(out io.Writer, outcomes []course.Outcome, all bool) (wrong int) {
	summary := NewTable(out)
	summary.AppendHeader(table.Row{"lesson", "kind", "name", "verdict", "seconds"})
	for _, o := range outcomes {
		verdict := "passes"
		if o.FailsAt > 0 {
			verdict = fmt.Sprint("fails at ", o.FailsAt)
		}
		if o.Mismatch != "" {
			verdict = "UNEXPECTED"
			wrong++
		}
		var elapsed time.Duration
		for _, step := range o.Verdict.Steps {
			elapsed += step.Elapsed
		}
		summary.AppendRow(table.Row{o.Lesson.Number, o.Kind, o.Name, verdict, fmt.Sprintf("%.1f", elapsed.Seconds())})

		if o.Mismatch != "" || all {
			fmt.Fprintf(out, "== Lesson %d, %s %s: %s\n", o.Lesson.Number, o.Kind, o.Name, cmp.Or(o.Mismatch, verdict))
			for _, step := range o.Verdict.Steps {
				if step.Status == course.Passed && all && o.FailsAt == 0 {
					fmt.Fprint(out, prose.Escape(step.Output))
				}
			}
			fmt.Fprintln(out, FailureWithDirections(o.Verdict))
		}
	}
	summary.Render()
	fmt.Fprintf(out, "\n%d passed, %d failed\n", len(outcomes)-wrong, wrong)
	return wrong
}
