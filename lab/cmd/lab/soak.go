package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
	"temporallab/lab/internal/trial"
)

type soakFlags struct {
	kills, jobs int
	seed        uint64
	mine, json  bool
	mistake     string
}

func init() {
	var flags soakFlags
	cmd := &cobra.Command{
		Use:   "soak [LESSON...]",
		Short: "Draw incidents and kills at random, and check every ledger",
		Long: `Runs small batches through the solutions of lessons 2 to 5. Each meets a random
mixture of incidents, and its workers are killed at random moments. No account
may be lost or credited twice, and each result must equal the ledger. It stops
at the first batch that falls short.`,
		Example: "  go tool lab soak\n  go tool lab soak 4 --mistake resume-from-count",
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error {
			return c.soak(ctx, args, flags)
		}),
	}
	cmd.Flags().IntVar(&flags.kills, "kills", 200, "kills in all; one that comes after a batch's end does not count")
	cmd.Flags().Uint64Var(&flags.seed, "seed", 1, "decides the accounts, the incidents and the moments")
	cmd.Flags().IntVar(&flags.jobs, "jobs", 8, "batches at once; they spend most of their time waiting")
	cmd.Flags().BoolVar(&flags.mine, "mine", false, "run your code instead of the solutions")
	cmd.Flags().StringVar(&flags.mistake, "mistake", "", "run one lesson's wrong answer of this `NAME` instead")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the totals as JSON")
	root.AddCommand(cmd)
}

// soakTally adds up one lesson's batches.
type soakTally struct {
	Lesson        int `json:"lesson"`
	Batches       int `json:"batches"`
	Kills         int `json:"kills"`
	Incidents     int `json:"incidents"`
	Accounts      int `json:"accounts"`
	Lost          int `json:"lost"`
	CreditedTwice int `json:"credited_twice"`
	Repeated      int `json:"repeated"`
	BadBatches    int `json:"bad_batches"` // that did not finish, or did not agree with the ledger

	FirstBad *trial.Report `json:"first_bad,omitempty"`

	title   string
	program *trial.Program
	owed    int // kills that have neither landed nor been given to a batch under way
	begun   int
}

func (c cli) soak(ctx context.Context, names []string, flags soakFlags) error {
	lessons, err := c.soakLessons(names, flags)
	if err != nil {
		return err
	}
	s := &soaker{soakFlags: flags}
	for i, lesson := range lessons {
		program, err := runCode{solution: !flags.mine, mistake: flags.mistake}.build(ctx, lesson)
		if err != nil {
			return fmt.Errorf("lesson %d: %w", lesson.Number, err)
		}
		defer program.Remove()
		s.tallies = append(s.tallies, &soakTally{
			Lesson: lesson.Number, title: trial.NewReport(lesson, trial.Options{}).Title(),
			program: program, owed: soakShare(flags.kills, len(lessons), i),
		})
	}
	target, err := new(runJob).connect(ctx)
	if err != nil {
		return err
	}
	defer target.Close()

	fmt.Fprintf(os.Stderr, "%s at random moments, among random incidents, from seed %d\n", counted(flags.kills, "kill"), flags.seed)
	bar := report.NewBar(flags.kills, "Kills")
	_ = bar.RenderBlank()
	err = s.run(ctx, func(ctx context.Context, program *trial.Program, options trial.Options) (trial.Report, error) {
		report, err := trial.Run(ctx, target, program, options)
		_ = bar.Add(len(report.Kills))
		return report, err
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	return c.soakPrint(s.tallies, flags.json)
}

func (c cli) soakLessons(names []string, flags soakFlags) ([]course.Lesson, error) {
	var lessons []course.Lesson
	for _, name := range names {
		lesson, err := c.named(name)
		if err != nil {
			return nil, err
		}
		if !lesson.IsBatch() {
			return nil, usageErrorf("lesson %d is not a batch: soak takes lessons 2 to 5", lesson.Number)
		}
		if !slices.Contains(lessons, lesson) {
			lessons = append(lessons, lesson)
		}
	}
	if len(names) == 0 {
		lessons = c.compareLessons()
	}
	const maxJobs = 64
	switch {
	case flags.kills < len(lessons):
		return nil, usageErrorf("--kills must be at least %d, one for each lesson, not %d", len(lessons), flags.kills)
	case flags.jobs < 1 || flags.jobs > maxJobs:
		return nil, usageErrorf("--jobs must be from 1 to %d, not %d", maxJobs, flags.jobs)
	case flags.mistake != "" && (flags.mine || len(lessons) > 1):
		return nil, usageErrorf("--mistake needs one lesson and no --mine, as in: soak 4 --mistake resume-from-count")
	}
	return lessons, nil
}

// soaker hands out batches until every lesson has had its kills.
type soaker struct {
	soakFlags
	mu      sync.Mutex
	tallies []*soakTally
}

// soakMaxIdleBatches is how many batches a lesson may run beyond one for each
// kill that landed. An answer that ends before any kill would go on for ever.
const soakMaxIdleBatches = 100

func (s *soaker) run(ctx context.Context, run func(context.Context, *trial.Program, trial.Options) (trial.Report, error)) error {
	group, ctx := errgroup.WithContext(ctx)
	for range s.jobs {
		group.Go(func() error {
			for tally, options := s.next(); tally != nil; tally, options = s.next() {
				report, err := run(ctx, tally.program, options)
				if err != nil {
					return err
				}
				if err := s.record(tally, len(options.Kills), report); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// next plans a batch for the lesson that is owed most, or returns nil if it is time to stop.
func (s *soaker) next() (*soakTally, trial.Options) {
	s.mu.Lock()
	defer s.mu.Unlock()
	tally := slices.MaxFunc(s.tallies, func(a, b *soakTally) int { return a.owed - b.owed })
	if tally.owed == 0 || slices.ContainsFunc(s.tallies, (*soakTally).failed) {
		return nil, trial.Options{}
	}
	kills := min(tally.owed, soakKillsPerBatch)
	tally.owed -= kills
	tally.begun++
	return tally, soakPlan(s.seed, tally.program.Lesson, tally.begun, kills)
}

func (s *soaker) record(t *soakTally, planned int, report trial.Report) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.owed += planned - len(report.Kills)
	t.Batches++
	t.Kills += len(report.Kills)
	t.Incidents += len(report.Incidents)
	t.Accounts += report.Accounts
	t.Lost += report.Lost
	t.CreditedTwice += report.CreditedTwice
	t.Repeated += report.Repeated
	if !report.OK {
		if t.BadBatches++; t.FirstBad == nil {
			t.FirstBad = &report
		}
	}
	if t.Batches > t.Kills+soakMaxIdleBatches {
		return fmt.Errorf("lesson %d's batches keep ending before a kill can land", t.Lesson)
	}
	return nil
}

func (t *soakTally) failed() bool { return t.BadBatches > 0 }

func (c cli) soakPrint(tallies []*soakTally, asJSON bool) error {
	rows := [][]string{{"Lesson", "batches", "kills", "incidents", "accounts", "lost", "credited twice", "repeated"}}
	kills, incidents := 0, 0
	for _, t := range tallies {
		row := []string{t.title}
		for _, n := range []int{t.Batches, t.Kills, t.Incidents, t.Accounts, t.Lost, t.CreditedTwice, t.Repeated} {
			row = append(row, comma(n))
		}
		rows, kills, incidents = append(rows, row), kills+t.Kills, incidents+t.Incidents
	}
	if asJSON {
		if err := writeJSON(c.out, tallies); err != nil {
			return err
		}
		c.out = os.Stderr
	} else {
		c.printf("\n")
		c.runPrintTable(rows)
	}
	c.printf("\n%s\n", prose.Paragraph(runSkippedTimeouts))
	for _, t := range tallies {
		if t.failed() {
			c.runPrintTrouble(fmt.Sprintf("Lesson %d: ", t.Lesson), *t.FirstBad)
			for _, story := range t.FirstBad.Incidents {
				c.printf("%s", prose.Paragraph("In that batch: "+story))
			}
		}
	}
	if slices.ContainsFunc(tallies, (*soakTally).failed) {
		return errReported
	}
	c.printf("%s", prose.Paragraph(fmt.Sprintf("%s and %s: 0 accounts lost, 0 credited twice, every total equal to the ledger.",
		counted(kills, "kill"), counted(incidents, "incident"))))
	return nil
}
