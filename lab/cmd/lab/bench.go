package main

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"temporallab/lab/internal/bench"
	"temporallab/lab/internal/course"
	"temporallab/lab/internal/proc"
)

func init() {
	var names []string
	for _, benchmark := range bench.All {
		names = append(names, benchmark.Name)
	}
	root.AddCommand(&cobra.Command{
		Use:   "bench [NAME...]",
		Short: "Measure the course against its speed goals",
		Long: fmt.Sprintf(`Measures each goal beside its baseline, and prints the ratio. Run it on an idle
machine. All of it takes about a quarter of an hour, half of that in "cold",
which downloads and builds everything twice. A missed goal is no error.

Names: %v`, names),
		ValidArgs: names,
		Args:      cobra.OnlyValidArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runBenchmarks(cmd.Context(), cmd.OutOrStdout(), args)
		},
	})
}

func runBenchmarks(ctx context.Context, out io.Writer, names []string) error {
	lessons, err := course.Lessons()
	if err != nil {
		return err
	}
	program, err := findServer(ctx)
	if err != nil {
		return err
	}
	scratch, remove, err := proc.TempDir()
	if err != nil {
		return err
	}
	defer remove()

	// Rows are minutes apart, so each is printed as it comes, in fixed columns.
	const layout = "%-37s %9s %9s %6s  %s\n"
	fmt.Fprintf(out, "%s/%s, %d cores, %s, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), program.Origin)
	fmt.Fprintf(out, layout, "", "ours", "baseline", "ratio", "goal")
	b := &bench.Bench{Lessons: lessons, Server: program, Scratch: scratch, Report: func(row bench.Row) {
		ratio, goal := "", ""
		if row.Baseline > 0 {
			ratio = fmt.Sprintf("%.2f", row.Ours/row.Baseline)
		}
		if row.Goal > 0 {
			goal = fmt.Sprintf("%.2f met", row.Goal)
			if row.Ours > row.Goal*row.Baseline {
				goal = fmt.Sprintf("%.2f MISSED", row.Goal)
			}
		}
		fmt.Fprintf(out, layout, row.What, fmt.Sprintf("%.2f %-2s", row.Ours, row.Unit), fmt.Sprintf("%.2f %-2s", row.Baseline, row.Unit), ratio, goal)
	}}
	for _, benchmark := range bench.All {
		if len(names) == 0 || slices.Contains(names, benchmark.Name) {
			if err := benchmark.Run(b, ctx); err != nil {
				return fmt.Errorf("benchmark %s: %w", benchmark.Name, err)
			}
		}
	}
	return nil
}
