package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

func init() {
	job := runJob{Options: trial.Options{Bank: sim.Config{Accounts: 1000, Latency: 900 * time.Millisecond}, Concurrency: 100}}
	var code runCode
	cmd := &cobra.Command{
		Use:   "run LESSON",
		Short: "Run your code in real workers, and see what it costs",
		Long: `Runs a lesson's code in worker processes on a private server, and checks
the outcome against the bank's ledger. It exits with 1 if the two disagree.

Lesson 2 takes 20 accounts unless you ask for more. Lesson 1 takes 200 orders,
one at a time and without latency, with local activities and with regular ones.`,
		Example: `  go tool lab run 4
  go tool lab run 4 --mistake resume-from-count --kill-after 3s
  go tool lab run 3 --solution --incident outage
  go tool lab run 5 --solution --accounts 1000000 --latency 0 --kill-after 10s`,
		Args: lessonFirst(0),
	}
	cmd.RunE = withCLI(func(ctx context.Context, c cli, args []string) error {
		lesson, err := c.named(args[0])
		if err != nil {
			return err
		}
		if err := job.chooseIncident(cmd); err != nil {
			return err
		}
		setDefaults(cmd, lesson.RunFlags)
		return c.runLesson(ctx, lesson, code, &job)
	})
	cmd.Flags().BoolVar(&code.solution, "solution", false, "run the solution instead of your code")
	cmd.Flags().StringVar(&code.mistake, "mistake", "", "run the wrong answer of this `NAME` instead")
	job.addFlags(cmd)
	cmd.Flags().BoolVar(&job.server.UI, "ui", false, "print a link to Temporal's Web UI, and keep it up until Ctrl-C")
	root.AddCommand(cmd)
}

func (c cli) runLesson(ctx context.Context, lesson course.Lesson, code runCode, job *runJob) error {
	if code.solution && code.mistake != "" {
		return usageErrorf("give --solution or --mistake, not both")
	}
	if err := job.settle(lesson); err != nil {
		return err
	}
	fail := func(err error) error {
		if report, wanted := job.machineFault(ctx, lesson, err); wanted {
			return errors.Join(err, writeJSON(c.out, report))
		}
		return err
	}
	program, err := code.build(ctx, lesson)
	if err != nil {
		report, err := job.unbuilt(lesson, err)
		if err != nil {
			return fail(err)
		}
		return c.runConclude(report, code, job)
	}
	defer program.Remove()
	target, err := job.connect(ctx, lesson)
	if err != nil {
		return fail(err)
	}
	defer target.Close()

	fmt.Fprintf(os.Stderr, "Lesson %d, %v: %s\n", lesson.Number, code, job.describe(lesson))
	job.announceIncidents()
	link := ""
	job.Started = func(workflowID string) {
		if link = target.Link(workflowID); link != "" {
			fmt.Fprintf(os.Stderr, "\rWatch it at %s\n", link)
		}
	}
	report, err := job.measure(ctx, target, program)
	if err != nil {
		return fail(err)
	}
	err = c.runConclude(report, code, job)
	if link != "" {
		fmt.Fprintf(os.Stderr, "\nThe Web UI stays up until you press Ctrl-C:\n%s\n", link)
		select {
		case <-ctx.Done():
		case <-target.Stopped():
			return target.Check()
		}
	}
	return err
}

// runConclude prints a report, and fails unless all was well.
func (c cli) runConclude(report trial.Report, code runCode, job *runJob) error {
	if job.json {
		if err := writeJSON(c.out, report); err != nil {
			return err
		}
		c.out = os.Stderr // the words are still worth having
	} else if report.Problem == "" {
		c.printf("\n")
		if report.Local != nil {
			c.runPrintCheckouts(report)
		} else {
			c.runPrintFigures(report)
		}
	}
	c.printf("\n")
	c.runPrintKills(job, report)
	c.runPrintIncident(report)
	if report.OK {
		c.printf("%s\n%s.\n", runAllWell(report), job.conditions(report.Server))
		if code.mistake != "" {
			c.printf("\nSome mistakes cost no money, or need trouble that this run did not have.\n")
			c.printf("See this one  go tool lab mistake %d %s\n", report.Lesson, code.mistake)
		}
		return nil
	}
	c.runPrintTrouble("", report)
	if code == (runCode{}) {
		c.printf("\nNext step     go tool lab watch %d\nThe solution  go tool lab run %[1]d --solution\n", report.Lesson)
	}
	return errReported
}
