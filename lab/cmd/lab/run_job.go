package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/report"
	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

// runJob is what run and compare share: the work, and where it is done.
type runJob struct {
	trial.Options
	killAfter []time.Duration
	incident  string
	exact     bool
	server    harness.ServerOptions
	cluster   bool
	pace      int // Actions a second, on a cluster
	json      bool
}

// addFlags takes the job's present values as the defaults.
func (j *runJob) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&j.Bank.Accounts, "accounts", j.Bank.Accounts, "how many accounts")
	flags.DurationVar(&j.Bank.Latency, "latency", j.Bank.Latency, "how long an account takes, on average")
	flags.BoolVar(&j.exact, "exact", false, "every account takes exactly the latency")
	flags.IntVar(&j.Concurrency, "concurrency", j.Concurrency, "accounts in flight, in lessons 3 to 5")
	flags.IntVar(&j.Children, "children", 1, "accounts in flight, in lesson 2")
	flags.Float64Var(&j.Bank.MaxRate, "rate", 0, "the bank allows `N` accounts a second, and the input's Rate says so; 0 means no limit")
	flags.IntVar(&j.ChunksPerRun, "chunks-per-run", 0, "lesson 5's ChunksPerRun; 0 leaves it to the workflow")
	flags.Float64Var(&j.Bank.FailRate, "fail-rate", 0, "the share of accounts that are rejected, from 0 to 1")
	flags.Uint64Var(&j.Bank.Seed, "seed", 1, "decides each account's balance, latency and fate")
	flags.IntVar(&j.Workers, "workers", 1, "how many worker processes")
	flags.DurationSliceVar(&j.killAfter, "kill-after", nil, "kill a worker this `DURATION` into the run, and start another; may be repeated")
	flags.Lookup("kill-after").DefValue = ""
	flags.StringVar(&j.incident, "incident", "", "let the incident of this `NAME` happen: "+strings.Join(trial.IncidentNames(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("incident", cobra.FixedCompletions(trial.IncidentNames(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	flags.BoolVar(&j.RealTimeouts, "real-timeouts", false, "after a kill, wait for the activities' timeouts as production does")
	flags.BoolVar(&j.server.StockPacing, "stock-pacing", false, "keep the pauses of an ordinary dev server")
	flags.BoolVar(&j.cluster, "cluster", false, "use the cluster that TEMPORAL_ADDRESS or your profile names")
	flags.IntVar(&j.pace, "actions-per-second", trial.DefaultActionsPerSecond, "with --cluster, take no more than this; 0 means no limit")
	flags.BoolVar(&j.json, "json", false, "print the report as JSON")
}

// setDefaults gives values to the flags that the command line has left alone.
func setDefaults(cmd *cobra.Command, values map[string]string) {
	for name, value := range values {
		if !cmd.Flags().Changed(name) {
			_ = cmd.Flags().Set(name, value) // these parse
		}
	}
}

// chooseIncident looks up --incident.
func (j *runJob) chooseIncident(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("incident") {
		return nil
	}
	incident, err := trial.FindIncident(j.incident)
	if err != nil {
		return usageError{err}
	}
	if incident.Name == sim.Throttle.Name {
		setDefaults(cmd, map[string]string{"accounts": "200", "concurrency": "100", "latency": incident.Lasts.String(), "exact": "true"})
		incident = incident.For(j.Bank.Latency)
	}
	j.Incidents = []sim.Incident{incident}
	return nil
}

// settle completes the options from the flags, and refuses any that make no sense.
func (j *runJob) settle(lessons ...course.Lesson) error {
	switch {
	case j.cluster && (j.server.UI || j.server.StockPacing):
		return usageErrorf("--ui and --stock-pacing are for the private server: a cluster has its own")
	case j.pace < 0:
		return usageErrorf("--actions-per-second cannot be negative, as %d is", j.pace)
	case !j.cluster && j.pace != 0 && j.pace != trial.DefaultActionsPerSecond:
		return usageErrorf("--actions-per-second needs --cluster: the private server has no limit")
	case j.Concurrency < 1:
		return usageErrorf("--concurrency must be at least 1, not %d", j.Concurrency)
	case j.Workers < 1:
		return usageErrorf("--workers must be at least 1, not %d", j.Workers)
	}
	j.Bank.Spread = !j.exact
	for _, after := range slices.Sorted(slices.Values(j.killAfter)) {
		if after <= 0 {
			return usageErrorf("--kill-after must be more than 0, not %v", after)
		}
		j.Kills = append(j.Kills, trial.Kill{After: after})
	}
	for _, lesson := range lessons {
		if err := j.Check(lesson); err != nil {
			return usageError{err}
		}
	}
	return nil
}

// describe is the job in a line. The zero Lesson stands for all the batches.
func (j *runJob) describe(lesson course.Lesson) string {
	about, concurrency := "about ", j.Concurrency
	if j.exact || j.Bank.Latency == 0 {
		about = ""
	}
	line := fmt.Sprintf("%s of %s%v", counted(j.Bank.Accounts, "account"), about, j.Bank.Latency)
	if j.Bank.MaxRate > 0 {
		line += fmt.Sprintf(", %v a second", j.Bank.MaxRate)
	}
	switch {
	case lesson == course.Lesson{}:
		return fmt.Sprintf("%s, up to %s at a time", line, comma(concurrency))
	case !lesson.IsBatch():
		line = counted(j.Bank.Accounts, "order")
	case lesson.Sequential:
		concurrency = max(j.Children, 1)
	}
	return fmt.Sprintf("%s, %s at a time", line, comma(concurrency))
}

// connect starts a private server, or with --cluster says what the lessons will cost there.
func (j *runJob) connect(ctx context.Context, lessons ...course.Lesson) (*trial.Target, error) {
	if !j.cluster {
		program, err := findServer(ctx)
		if err != nil {
			return nil, err
		}
		return trial.StartPrivate(ctx, program, j.server)
	}
	target, err := trial.DialCluster(ctx, j.pace)
	if err != nil {
		return nil, err
	}
	actions := 0
	for _, lesson := range lessons {
		actions += j.ForecastActions(lesson)
	}
	fmt.Fprintf(os.Stderr, "On the cluster at %s, in the namespace %s.\n", target.Address, target.Namespace)
	fmt.Fprintf(os.Stderr, "This will take an estimated %s. Ctrl-C ends its workflows.\n", counted(actions, "Action"))
	if j.pace != 0 {
		fmt.Fprintf(os.Stderr, "It keeps to %s a second. --actions-per-second changes that.\n", counted(j.pace, "Action"))
	}
	return target, nil
}

// measure makes one run, with a progress bar.
func (j *runJob) measure(ctx context.Context, target *trial.Target, program *trial.Program) (trial.Report, error) {
	bar := report.NewBar(j.Bank.Accounts, fmt.Sprint("Lesson ", program.Lesson.Number))
	_ = bar.RenderBlank()
	options := j.Options
	options.Progress = func(settled int) { _ = bar.Set(settled) }
	report, err := trial.RunWithCost(ctx, target, program, options)
	_ = bar.Finish()
	if ctx.Err() != nil && j.cluster {
		// main keeps quiet after Ctrl-C, but what is left on a cluster must be said.
		if errors.Is(err, context.Cause(ctx)) || err == nil {
			fmt.Fprintln(os.Stderr, "Stopped. None of its workflows is left running.")
		} else {
			fmt.Fprintln(os.Stderr, "lab:", err)
		}
	}
	return report, err
}

// runCode says whose code to run. The zero value is the learner's.
type runCode struct {
	solution bool
	mistake  string
}

func (c runCode) String() string {
	switch {
	case c.mistake != "":
		return "the mistake " + c.mistake
	case c.solution:
		return "the solution"
	}
	return "your code"
}

func (c runCode) answer(lesson course.Lesson) (course.Answer, error) {
	if c.mistake == "" {
		if c.solution {
			return lesson.Solution()
		}
		return nil, nil // Build takes the learner's folder as it is
	}
	mistake, err := lesson.Mistake(c.mistake)
	if err != nil {
		return nil, usageError{err}
	}
	return lesson.WithMistake(mistake)
}

func (c runCode) build(ctx context.Context, lesson course.Lesson) (*trial.Program, error) {
	answer, err := c.answer(lesson)
	if err != nil {
		return nil, err
	}
	bar := report.NewBar(-1, fmt.Sprintf("Building lesson %d's worker", lesson.Number))
	defer func() { _ = bar.Finish() }()
	return trial.Build(ctx, lesson, answer)
}

// machineFault is the report of a run that err cut short, so that --json has
// something to print. A wrong command line and Ctrl-C have none.
func (j *runJob) machineFault(ctx context.Context, lesson course.Lesson, err error) (_ trial.Report, wanted bool) {
	report := trial.NewReport(lesson, j.Options)
	report.Problem, report.MachineFault = err.Error(), true
	return report, j.json && ctx.Err() == nil && !isUsageError(err)
}

// unbuilt turns a compile error into a report, and passes any other error on.
func (j *runJob) unbuilt(lesson course.Lesson, err error) (trial.Report, error) {
	if !errors.As(err, new(trial.CompileError)) {
		return trial.Report{}, err
	}
	report := trial.NewReport(lesson, j.Options)
	report.Problem = err.Error()
	return report, nil
}
