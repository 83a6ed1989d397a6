package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os/exec"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"temporallab/lab/host"
	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/server"
)

// Target is the Temporal service that runs take place on. Any number of runs
// may share it, also at once.
type Target struct {
	Address, Namespace string
	Description        string // in words, to print beside a timing

	client  client.Client
	private *server.Server // nil for a cluster
}

// StartPrivate starts a server of its own. Neither the environment nor a
// profile can turn it, or its workers, towards another.
func StartPrivate(ctx context.Context, program server.Program, options server.Options) (*Target, error) {
	s, err := program.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	t := &Target{Description: "a private server with fast pacing", private: s}
	if options.StockPacing {
		t.Description = "a private server with stock pacing"
	}
	if err := t.dial(ctx, client.Options{HostPort: s.Address}); err != nil {
		s.Stop()
		return nil, err
	}
	return t, nil
}

// DialCluster connects to the cluster that the SDK's environment configuration names.
func DialCluster(ctx context.Context) (*Target, error) {
	options, err := host.ClientOptions()
	if err != nil {
		return nil, err
	}
	t := &Target{Description: "an existing cluster"}
	if err := t.dial(ctx, options); err != nil {
		return nil, err
	}
	// Any other error may only mean that these credentials cannot describe a namespace.
	_, err = t.client.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: t.Namespace})
	if errors.As(err, new(*serviceerror.NamespaceNotFound)) {
		t.Close()
		return nil, fmt.Errorf("the cluster at %s has no namespace %q: set TEMPORAL_NAMESPACE", t.Address, t.Namespace)
	}
	return t, nil
}

func (t *Target) dial(ctx context.Context, options client.Options) (err error) {
	t.Address = cmp.Or(options.HostPort, client.DefaultHostPort)
	t.Namespace = cmp.Or(options.Namespace, client.DefaultNamespace)
	options.Logger = slog.New(slog.DiscardHandler)
	if t.client, err = client.DialContext(ctx, options); err != nil {
		return fmt.Errorf("reach Temporal at %s: %w", t.Address, err)
	}
	return nil
}

// configureWorker points a worker's command at the target. Left alone, it finds a cluster as DialCluster did.
func (t *Target) configureWorker(worker *exec.Cmd) {
	if t.private != nil {
		worker.Args, worker.Env = append(worker.Args, "-address", t.Address), proc.Environ()
	}
}

// Link is a workflow's page in the Web UI, or "" if the server was started without one.
func (t *Target) Link(workflowID string) string {
	if t.private == nil || t.private.UIURL == "" {
		return ""
	}
	return t.private.UIURL + "/namespaces/" + t.Namespace + "/workflows/" + url.PathEscape(workflowID)
}

// Close hangs up, and stops a private server.
func (t *Target) Close() {
	t.client.Close()
	if t.private != nil {
		t.private.Stop()
	}
}

func (t *Target) isRunning(ctx context.Context, workflowID string) bool {
	description, err := t.client.DescribeWorkflow(ctx, workflowID, "")
	return err == nil && description.Status == enumspb.WORKFLOW_EXECUTION_STATUS_RUNNING
}

// terminate ends a workflow and its children, whatever their ParentClosePolicy.
func (t *Target) terminate(ctx context.Context, workflowID string) error {
	err := t.client.TerminateWorkflow(ctx, workflowID, "", "its lab run was stopped")
	if err != nil && !isNotFound(err) {
		return fmt.Errorf("the workflow %s may still be running, so terminate it yourself: %w", workflowID, err)
	}
	description, err := t.client.DescribeWorkflow(ctx, workflowID, "")
	if isNotFound(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("children of the workflow %s may still be running: %w", workflowID, err)
	}
	for _, pending := range description.RawResponse.GetPendingChildren() {
		err = errors.Join(err, t.terminate(ctx, pending.GetWorkflowId()))
	}
	return err
}

func isNotFound(err error) bool { return errors.As(err, new(*serviceerror.NotFound)) }
