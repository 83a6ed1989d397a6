package main

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"temporallab/lab/internal/estimate"
	"temporallab/lab/internal/prose"
)

func init() {
	var job estimate.Job
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "estimate --items N --latency D",
		Short: "Estimate the four batch patterns for a job of any size",
		Long: `Works out the time, events, history size and Actions of lessons 2 to 5 with
formulas, and runs nothing. "lab compare" measures the same on a small job.`,
		Example: `  go tool lab estimate --items 200000 --latency 300ms
  go tool lab estimate --items 5000 --latency 2s --concurrency 20 --children 20`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("items") || !cmd.Flags().Changed("latency") {
				return usageErrorf("give --items and --latency, as in: go tool lab estimate --items 200000 --latency 300ms")
			}
			if err := job.Check(); err != nil {
				return usageError{err}
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), job.All())
			}
			cli{out: cmd.OutOrStdout()}.printEstimates(job)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&job.Items, "items", 0, "how many items the job has")
	flags.DurationVar(&job.Latency, "latency", 0, "how long an item takes, on average")
	flags.BoolVar(&job.Exact, "exact", false, "every item takes exactly the latency")
	flags.IntVar(&job.Concurrency, "concurrency", 100, "items in flight, in lessons 3 to 5")
	flags.IntVar(&job.Children, "children", 1, "items in flight, in lesson 2")
	flags.Float64Var(&job.Rate, "rate", 0, "at most `N` items may begin each second; 0 means no limit")
	flags.Float64Var(&job.Activities, "activities-per-item", estimate.CourseActivities, "each child of lesson 2 runs `K` activities, on average")
	flags.BoolVar(&asJSON, "json", false, "print an array, with one object for each pattern")
	root.AddCommand(cmd)
}

func (c cli) printEstimates(job estimate.Job) {
	rows := [][]string{{"Lesson", "At once", "Time", "Events", "History", "Actions"}}
	var problems, ranges []string
	lessonsWith := map[string][]string{}
	var best estimate.Estimate
	for _, e := range job.All() {
		title := fmt.Sprint(e.Lesson, ": ", e.Pattern)
		if e.Problem != "" {
			title += " *"
			if lessonsWith[e.Problem] == nil {
				problems = append(problems, e.Problem)
			}
			lessonsWith[e.Problem] = append(lessonsWith[e.Problem], fmt.Sprint(e.Lesson))
		}
		if e.Recommended {
			best = e
		}
		if e.Lesson == 3 && e.AtOnce > 1 {
			ranges = append(ranges, fmt.Sprintf("Lesson 3 writes from %s to %s events, because results that arrive together share a workflow task.",
				humanize.Comma(e.FewestEvents), humanize.Comma(e.MostEvents)))
		}
		rows = append(rows, []string{title, comma(e.AtOnce), estimate.Words(e.Seconds), humanize.Comma(e.Events),
			humanize.Bytes(uint64(e.HistoryBytes)), humanize.Comma(e.Actions)})
	}

	c.printf("Estimates for %s of %v. Nothing was run.\n\n", counted(job.Items, "item"), job.Latency)
	c.runPrintTable(rows)
	for _, problem := range problems {
		lessons := lessonsWith[problem]
		c.printf("\n%s", prose.Paragraph(fmt.Sprintf("* Ruled out as written (%s %s). %s",
			english.PluralWord(len(lessons), "lesson", ""), english.WordSeries(lessons, "and"), problem)))
	}
	c.printf("\nRecommended: lesson %d (%s), if cost comes first.\n", best.Lesson, best.Pattern)
	c.printf("Take lesson 3 if you must see and retry each item by itself.\n")
	c.printf("Take lesson 2 if an item needs signals, queries, long waits or a person.\n\n")
	c.printf("%s", prose.Paragraph(strings.Join(append(ranges, "The times are for a small, fast server, with no failures. "+
		"Actions follow Temporal Cloud's billing rules. docs/choosing.md has the reasons."), " ")))
}
