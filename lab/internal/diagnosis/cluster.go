package diagnosis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"

	"temporallab/lab/history"
)

// Cluster says where a job is, and how to read it. Its only request is for a history.
type Cluster struct {
	Options           client.Options
	WorkflowID, RunID string // an empty RunID means the latest run
	RequestsPerSecond float64
	SaveIn            string // an empty or new folder for a file for each run, or ""
}

// ReadCluster adds a run, the runs before and after it in its chain, and their children in
// turn. If it fails, or ctx ends, the job still holds the runs that were read.
func (j *Job) ReadCluster(ctx context.Context, cluster Cluster, progress Progress) error {
	if entries, err := os.ReadDir(cluster.SaveIn); len(entries) > 0 || (cluster.SaveIn != "" && err != nil && !os.IsNotExist(err)) {
		return fmt.Errorf("cannot save in %q: name an empty folder, or a new one", cluster.SaveIn)
	}
	c, err := cluster.dial(ctx)
	if err != nil {
		return err
	}
	defer c.Close()

	j.fromCluster = true
	r := &reader{Job: j, cluster: cluster, client: c, progress: progress, asked: map[string]bool{}}
	for wanted := []history.Run{{WorkflowID: cluster.WorkflowID, RunID: cluster.RunID}}; len(wanted) > 0; wanted = r.wanted() {
		const atOnce = 4 // enough to reach the rate on a cluster that is far away
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(atOnce)
		for i := 0; i < len(wanted) && (i == 0 || ctx.Err() == nil); i++ {
			group.Go(func() error { return r.fetch(ctx, wanted[i]) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	if r.gone > 0 {
		j.notes = append(j.notes, fmt.Sprintf("The cluster no longer has %s of this job. A namespace deletes closed runs after some days.", counted(r.gone, "run")))
	}
	return ctx.Err()
}

func (c Cluster) dial(ctx context.Context) (client.Client, error) {
	limiter := rate.NewLimiter(rate.Limit(c.RequestsPerSecond), 1)
	// A long history takes many requests, so the limit is on those, and not on runs.
	paced := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, call grpc.UnaryInvoker, options ...grpc.CallOption) error {
		if err := limiter.Wait(ctx); err != nil {
			return err
		}
		return call(ctx, method, request, reply, conn, options...)
	}
	options := c.Options
	options.Logger = slog.New(slog.DiscardHandler)
	options.ConnectionOptions.DialOptions = append(options.ConnectionOptions.DialOptions, grpc.WithChainUnaryInterceptor(paced))
	connected, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("reach Temporal at %s: %w", cmp.Or(options.HostPort, client.DefaultHostPort), err)
	}
	return connected, nil
}

type reader struct {
	cluster  Cluster
	client   client.Client
	progress Progress

	mu sync.Mutex
	*Job
	asked       map[string]bool // by run ID
	gone, saved int
}

// wanted returns the runs that the job mentions, and that nobody has asked for yet.
func (r *reader) wanted() (runs []history.Run) {
	for runID, m := range r.mentioned {
		if !r.asked[runID] {
			r.asked[runID] = true
			runs = append(runs, history.Run{WorkflowID: m.workflowID, RunID: runID})
		}
	}
	return runs
}

func (r *reader) fetch(ctx context.Context, wanted history.Run) error {
	run, err := history.FetchRun(ctx, r.client, wanted.WorkflowID, wanted.RunID)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch notFound := errors.As(err, new(*serviceerror.NotFound)); {
	case notFound && r.Executions == 0:
		return fmt.Errorf("the namespace %q has no such run of a workflow with the ID %q",
			cmp.Or(r.cluster.Options.Namespace, client.DefaultNamespace), wanted.WorkflowID)
	case notFound:
		r.gone++
		return nil
	case err != nil:
		return errors.New(history.Printable(err.Error())) // it may quote a child's ID
	}
	err = r.add(run.WorkflowID, func(each func(*historypb.HistoryEvent)) error {
		for _, event := range run.Events {
			each(event)
		}
		return r.save(run)
	})
	r.progress(r.Executions, r.Executions+len(r.mentioned))
	return err
}

var notForFileNames = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// save keeps the file private, because payloads may hold customers' data.
func (r *reader) save(run history.Run) error {
	if r.cluster.SaveIn == "" {
		return nil
	}
	text, err := temporalproto.CustomJSONMarshalOptions{Indent: "  "}.Marshal(run.History)
	if err := errors.Join(err, os.MkdirAll(r.cluster.SaveIn, 0o700)); err != nil {
		return err
	}
	r.saved++
	name := fmt.Sprintf("%06d-%.80s.json", r.saved, notForFileNames.ReplaceAllString(run.WorkflowID, "-"))
	return os.WriteFile(filepath.Join(r.cluster.SaveIn, name), text, 0o600)
}
