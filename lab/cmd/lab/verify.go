package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"runtime"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/report"
)

type verifyFlags struct {
	course.VerifyOptions
	only string
	show bool
}

func init() {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [LESSON...]",
		Short: "Test the tests: stubs, solutions, mistakes and alternatives",
		Long: `Judges every answer that the project keeps with the lessons' own tests. Stubs
must fail at step 1, solutions and alternatives must pass every step, and each
mistake must fail at its own step with its own message. Your files play no part.`,
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error { return c.verify(ctx, args, flags) }),
	}
	cmd.Flags().StringVar(&flags.only, "only", "", "only the answers whose kind/name matches `REGEXP`")
	cmd.Flags().IntVar(&flags.Count, "count", 1, "judge each answer this many times")
	cmd.Flags().IntVar(&flags.Jobs, "jobs", runtime.NumCPU(), "answers to judge at once")
	cmd.Flags().BoolVar(&flags.Race, "race", false, "run every answer under the race detector")
	cmd.Flags().BoolVar(&flags.show, "show", false, "print what each answer's steps said")
	root.AddCommand(cmd)
}

func (c cli) verify(ctx context.Context, names []string, flags verifyFlags) error {
	if flags.Count < 1 || flags.Jobs < 1 {
		return usageErrorf("--count and --jobs must be at least 1")
	}
	pattern, err := regexp.Compile(flags.only)
	if err != nil {
		return usageErrorf("--only: %w", err)
	}
	lessons := c.lessons
	if len(names) > 0 {
		lessons = make([]course.Lesson, len(names))
		for i, name := range names {
			if lessons[i], err = c.named(name); err != nil {
				return err
			}
		}
	}
	cases, err := course.CasesMatching(lessons, pattern)
	if err != nil {
		return err
	}
	if _, err := findServer(ctx); err != nil {
		return err
	}

	bar := report.NewBar(len(cases), "answers")
	flags.OnJudged = func(judged course.Case) {
		if !report.IsTerminal(os.Stderr) {
			fmt.Fprintf(os.Stderr, "judged lesson %d %s/%s\n", judged.Lesson.Number, judged.Kind, judged.Name)
		}
		_ = bar.Add(1)
	}
	outcomes, err := course.Verify(ctx, cases, flags.VerifyOptions)
	if err == nil && report.Outcomes(c.out, outcomes, flags.show) > 0 {
		return errReported
	}
	return err
}
