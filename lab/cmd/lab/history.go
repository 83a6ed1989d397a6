package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"temporallab/lab/history/historyfile"
	"temporallab/lab/host"
	"temporallab/lab/internal/diagnosis"
	"temporallab/lab/internal/report"
)

type historyFlags struct {
	diagnosis.Cluster
	useProfile, json, all bool
}

func init() {
	var f historyFlags
	cmd := &cobra.Command{
		Use:   "history [FILE or FOLDER...]",
		Short: "Say what a job of yours costs, and which lesson would help",
		Long: fmt.Sprintf(`Reads the event histories of a job. Prints what makes it slow or expensive, with
the step that deals with it, and then its totals and its first run's timeline.

A FILE is one run, from any SDK and of up to %d MB: what a failed step saves,
the Web UI's download, or the output of "temporal workflow show -o json". A FILE
of - is standard input. With --workflow-id it reads a job from a cluster, with
its children and continued runs. It changes nothing there.`, historyfile.MaxBytes/1_000_000),
		Example: `  go tool lab history run.json
  go tool lab history --workflow-id nightly --address 127.0.0.1:7233
  go tool lab history --workflow-id nightly --cluster --save histories`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := f.check(cmd, paths); err != nil {
				return err
			}
			job, err := f.read(cmd.Context(), paths)
			if job == nil || job.Executions == 0 {
				return err
			}
			return errors.Join(f.print(cmd.OutOrStdout(), job), err)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.WorkflowID, "workflow-id", "", "read the job with this `ID` from a cluster")
	flags.StringVar(&f.RunID, "run-id", "", "the `ID` of one of its runs, if the workflow ID was used again later")
	flags.BoolVar(&f.useProfile, "cluster", false, "use the cluster that TEMPORAL_ADDRESS or your profile names")
	flags.StringVar(&f.Options.HostPort, "address", "", "use the server at `HOST:PORT`, and no profile or TEMPORAL_ variable")
	flags.StringVar(&f.Options.Namespace, "namespace", "", "the `NAME` of the namespace, if it is not the default or the profile's")
	flags.Float64Var(&f.RequestsPerSecond, "requests-per-second", 50, "ask the cluster no more often than this")
	flags.StringVar(&f.SaveIn, "save", "", "keep each run as a file in the new or empty folder `DIR`")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	flags.BoolVar(&f.all, "all", false, fmt.Sprintf("list every event of the first run, not just %d at each end", report.HistoryEnds))
	root.AddCommand(cmd)
}

func (f *historyFlags) check(cmd *cobra.Command, paths []string) error {
	switch {
	case (len(paths) > 0) == (f.WorkflowID != ""):
		return usageErrorf("name either files and folders, or a --workflow-id")
	case len(paths) > 0:
		for _, name := range []string{"run-id", "cluster", "address", "namespace", "requests-per-second", "save"} {
			if cmd.Flags().Changed(name) {
				return usageErrorf("--%s is for --workflow-id, and not for files", name)
			}
		}
	case f.useProfile == (f.Options.HostPort != ""):
		return usageErrorf("--workflow-id needs either --cluster or --address")
	case !(f.RequestsPerSecond >= 1):
		return usageErrorf("--requests-per-second must be at least 1, not %v", f.RequestsPerSecond)
	}
	return nil
}

// read returns a job together with an error if a cluster was read in part. That may have taken an hour.
func (f *historyFlags) read(ctx context.Context, paths []string) (*diagnosis.Job, error) {
	job, bar := &diagnosis.Job{}, report.NewBar(1, "Reading runs")
	defer func() { _ = bar.Clear() }()
	progress := func(read, known int) {
		bar.ChangeMax(known + 1) // a full bar would end, and the next run may name more
		_ = bar.Set(read)
	}
	if len(paths) > 0 {
		if _, err := interruptible(ctx, func() (struct{}, error) { return struct{}{}, job.ReadFiles(paths, progress) }); err != nil {
			return nil, err
		}
		return job, nil
	}

	if f.useProfile {
		options, err := host.ClientOptions()
		if err != nil {
			return nil, err
		}
		options.Namespace = cmp.Or(f.Options.Namespace, options.Namespace)
		f.Options = options
	}
	fmt.Fprintf(os.Stderr, "Reading from %s, namespace %s, at most %v requests a second.\nCtrl-C stops, and reports on what was read.\n\n",
		cmp.Or(f.Options.HostPort, client.DefaultHostPort), cmp.Or(f.Options.Namespace, client.DefaultNamespace), f.RequestsPerSecond)
	return job, job.ReadCluster(ctx, f.Cluster, progress)
}

func (f *historyFlags) print(to io.Writer, job *diagnosis.Job) error {
	out := bufio.NewWriter(to)
	if f.json {
		return cmp.Or(report.HistoryJSON(out, job), out.Flush())
	}
	report.History(out, job, f.all)
	return out.Flush()
}
