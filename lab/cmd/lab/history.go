package main

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"temporallab/lab/history"
	"temporallab/lab/history/historyfile"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
)

func init() {
	var asJSON, all bool
	cmd := &cobra.Command{
		Use:   "history FILE",
		Short: "Show what is in a saved event history, and what it costs",
		Long: fmt.Sprintf(`Prints a history's timeline, events by type, local-activity markers, bytes and
estimated Temporal Cloud Actions. FILE is what a failed step saves, the Web UI's
download, or the output of "temporal workflow show -o json", from any SDK and of
up to %d MB. A FILE of - is standard input.`, historyfile.MaxBytes/1_000_000),
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := interruptible(cmd.Context(), func() (historyfile.File, error) { return historyfile.Open(args[0]) })
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err // the message names the file already
			}
			if err != nil {
				return fmt.Errorf("cannot read %s:\n%s", history.Printable(args[0]), prose.Wrap(err.Error(), prose.Columns))
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), report.SummarizeHistory(file))
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			report.History(out, file, all)
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.Flags().BoolVar(&all, "all", false, fmt.Sprintf("list every event, not just the first and last %d", report.HistoryEnds))
	root.AddCommand(cmd)
}
