package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
)

type verifyFlags struct {
	only  string
	count int
	jobs  int
	race  bool
	show  bool
}

func init() {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [LESSON...]",
		Short: "Test the tests: stubs, solutions, mistakes and alternatives",
		Long: `Judges every answer that the project keeps with the lessons' own tests. Stubs
must fail at step 1, solutions and alternatives must pass every step, and each
mistake must fail at its own step with its own message. Your files play no part.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return verify(cmd.Context(), cmd.OutOrStdout(), args, flags)
		},
	}
	cmd.Flags().StringVar(&flags.only, "only", "", "only the answers whose kind/name matches `REGEXP`")
	cmd.Flags().IntVar(&flags.count, "count", 1, "judge each answer this many times")
	cmd.Flags().IntVar(&flags.jobs, "jobs", runtime.NumCPU(), "answers to judge at once")
	cmd.Flags().BoolVar(&flags.race, "race", false, "run every answer under the race detector")
	cmd.Flags().BoolVar(&flags.show, "show", false, "print what each answer's steps said")
	root.AddCommand(cmd)
}

// outcome is what came of a case: its first surprise, or else its last run.
type outcome struct {
	course.Case
	verdict  course.Verdict
	surprise string
}

func verify(ctx context.Context, out io.Writer, names []string, flags verifyFlags) error {
	if flags.count < 1 || flags.jobs < 1 {
		return usageErrorf("--count and --jobs must be at least 1")
	}
	outcomes, err := selectCases(names, flags.only)
	if err != nil {
		return err
	}
	if _, err := findServer(ctx); err != nil {
		return err
	}
	// Failed server steps save their histories, and nobody wants those of mistakes.
	scratch, err := os.MkdirTemp("", "temporal-lab-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	options := course.TestOptions{Env: []string{"TMPDIR=" + scratch, "TMP=" + scratch, "TEMPORAL_DEBUG="}}

	bar := report.NewBar(len(outcomes), "answers")
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(flags.jobs)
	for _, o := range outcomes {
		o.Race = o.Race || flags.race
		group.Go(func() (err error) {
			o.verdict, o.surprise, err = o.Run(ctx, flags.count, options)
			if !report.IsTerminal(os.Stderr) && err == nil {
				fmt.Fprintf(os.Stderr, "judged lesson %d %s/%s\n", o.Lesson.Number, o.Kind, o.Name)
			}
			_ = bar.Add(1)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return reportOutcomes(out, outcomes, flags.show)
}

func selectCases(names []string, only string) ([]*outcome, error) {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return nil, usageErrorf("--only: %w", err)
	}
	lessons, err := course.Lessons()
	if err != nil {
		return nil, err
	}
	if len(names) > 0 {
		all := lessons
		lessons = make([]course.Lesson, len(names))
		for i, name := range names {
			if lessons[i], err = course.Find(all, name); err != nil {
				return nil, usageError{err}
			}
		}
	}

	var outcomes []*outcome
	for _, lesson := range lessons {
		cases, err := lesson.Cases()
		if err != nil {
			return nil, fmt.Errorf("lesson %d: %w", lesson.Number, err)
		}
		for _, c := range cases {
			if pattern.MatchString(c.Kind + "/" + c.Name) {
				outcomes = append(outcomes, &outcome{Case: c})
			}
		}
	}
	if len(outcomes) == 0 {
		return nil, usageErrorf("no answer matches %q", only)
	}
	return outcomes, nil
}

func reportOutcomes(out io.Writer, outcomes []*outcome, show bool) error {
	summary := report.NewTable(out)
	summary.AppendHeader(table.Row{"lesson", "kind", "name", "verdict", "seconds"})
	surprises := 0
	for _, o := range outcomes {
		verdict := "passes"
		if o.FailsAt > 0 {
			verdict = fmt.Sprint("fails at ", o.FailsAt)
		}
		if o.surprise != "" {
			verdict = "SURPRISE"
			surprises++
		}
		var elapsed time.Duration
		for _, step := range o.verdict.Steps {
			elapsed += step.Elapsed
		}
		summary.AppendRow(table.Row{o.Lesson.Number, o.Kind, o.Name, verdict, fmt.Sprintf("%.1f", elapsed.Seconds())})

		if o.surprise != "" || show {
			fmt.Fprintf(out, "== Lesson %d, %s %s: %s\n%s", o.Lesson.Number, o.Kind, o.Name, cmp.Or(o.surprise, verdict), prose.Escape(o.verdict.Broken))
			for _, step := range o.verdict.Steps {
				if step.Status == course.Failed || (show && o.FailsAt == 0) {
					fmt.Fprint(out, prose.Escape(step.Output))
				}
			}
			fmt.Fprintln(out)
		}
	}
	summary.Render()
	fmt.Fprintf(out, "\n%d passed, %d failed\n", len(outcomes)-surprises, surprises)
	if surprises > 0 {
		return errReported
	}
	return nil
}
