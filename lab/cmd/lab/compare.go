package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

type compareFlags struct {
	runJob
	mine      bool
	html, svg string
}

func init() {
	var flags compareFlags
	flags.Options = trial.Options{Bank: sim.Config{Accounts: 50, Latency: 100 * time.Millisecond}, Concurrency: 100}
	cmd := &cobra.Command{
		Use:   "compare",
		Short: "Run the four batch patterns on the same accounts",
		Long: `Runs the solutions of lessons 2 to 5 on the same accounts, one after another, and
prints what each cost. Lesson 2 takes one account at a time, so allow a little
over the number of accounts times the latency.`,
		Example: `  go tool lab compare --html compare.html
  go tool lab compare --incident stuck-account
  go tool lab compare --accounts 1000 --latency 900ms   # over 15 minutes`,
		Args: cobra.NoArgs,
	}
	cmd.RunE = withCLI(func(ctx context.Context, c cli, _ []string) error {
		if err := flags.chooseIncident(cmd); err != nil {
			return err
		}
		if len(flags.Incidents) > 0 {
			setDefaults(cmd, map[string]string{"concurrency": "2"}) // so that a batch has a middle
		}
		return c.compare(ctx, &flags)
	})
	cmd.Flags().BoolVar(&flags.mine, "mine", false, "run your code instead of the solutions")
	flags.addFlags(cmd)
	cmd.Flags().StringVar(&flags.html, "html", "", "write a page with charts and timelines to `FILE`")
	cmd.Flags().StringVar(&flags.svg, "svg", "", "write the chart alone to `FILE`")
	root.AddCommand(cmd)
}

func (c cli) compareLessons() []course.Lesson {
	return slices.DeleteFunc(slices.Clone(c.lessons), func(l course.Lesson) bool { return !l.IsBatch() })
}

func (c cli) compare(ctx context.Context, flags *compareFlags) error {
	lessons := c.compareLessons()
	for _, incident := range flags.Incidents {
		lessons = slices.DeleteFunc(lessons, func(lesson course.Lesson) bool {
			err := trial.CheckIncident(lesson, incident)
			if err != nil {
				fmt.Fprint(os.Stderr, prose.Paragraph("Left out: "+err.Error()+"."))
			}
			return err != nil
		})
	}
	if err := errors.Join(flags.settle(lessons...), compareCheckFile(flags.html), compareCheckFile(flags.svg)); err != nil {
		return err
	}
	var reports []trial.Report
	fail := func(err error) error {
		if report, wanted := flags.machineFault(ctx, lessons[len(reports)], err); wanted {
			return errors.Join(err, writeJSON(c.out, append(reports, report)))
		}
		return err
	}
	target, err := flags.connect(ctx, lessons...)
	if err != nil {
		return fail(err)
	}
	defer target.Close()

	whose := "The solutions"
	if flags.mine {
		whose = "Your code"
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", whose, flags.describe(course.Lesson{}))
	flags.announceIncidents()
	for _, lesson := range lessons {
		report, err := flags.measureLesson(ctx, target, lesson)
		if err != nil {
			return fail(err)
		}
		reports = append(reports, report)
	}

	comparison := report.Comparison{
		Job: flags.describe(course.Lesson{}), Conditions: flags.conditions(target.Description),
		Command: "go tool lab " + strings.Join(os.Args[1:], " "), Reports: reports,
	}
	if slices.ContainsFunc(reports, func(r trial.Report) bool { return len(r.Kills) > 0 }) {
		comparison.Job += ", with workers killed"
	}
	if flags.incident != "" {
		comparison.Job += ", in the incident " + flags.incident
	}
	// A file that cannot be written must not cost the figures.
	printed := c.comparePrint(flags, comparison)
	if err := errors.Join(compareWriteFile(flags.html, comparison.WriteHTML), compareWriteFile(flags.svg, comparison.WriteSVG)); err != nil {
		return err
	}
	return printed
}

// measureLesson builds and then runs, because a build beside a run would spoil its timing.
func (f *compareFlags) measureLesson(ctx context.Context, target *trial.Target, lesson course.Lesson) (trial.Report, error) {
	program, err := runCode{solution: !f.mine}.build(ctx, lesson)
	if err != nil {
		return f.unbuilt(lesson, err)
	}
	defer program.Remove()
	return f.measure(ctx, target, program)
}

func (c cli) comparePrint(flags *compareFlags, comparison report.Comparison) error {
	reports := comparison.Reports
	if flags.json {
		if err := writeJSON(c.out, reports); err != nil {
			return err
		}
		c.out = os.Stderr
	} else if slices.ContainsFunc(reports, func(r trial.Report) bool { return r.Problem == "" }) {
		c.printf("\n")
		c.runPrintFigures(reports...)
	}
	c.printf("\n")
	c.runPrintKills(&flags.runJob, reports...)
	for _, report := range reports {
		c.runPrintIncident(report)
		c.runPrintTrouble(fmt.Sprintf("Lesson %d: ", report.Lesson), report)
	}
	if slices.ContainsFunc(reports, func(r trial.Report) bool { return !r.OK }) {
		return errReported
	}
	c.printf("%s\n%s.\n", runAllWell(reports...), comparison.Conditions)
	return nil
}

// compareCheckFile finds a path that cannot be written before the runs, and not after.
func compareCheckFile(path string) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return usageErrorf("cannot write %q: it is a folder", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return usageErrorf("cannot write %q: its folder does not exist", path)
	}
	return nil
}

func compareWriteFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := os.WriteFile(path, content.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Wrote", path)
	return nil
}
