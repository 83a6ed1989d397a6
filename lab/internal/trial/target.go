package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os/exec"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"temporallab/lab/host"
	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/proc"
)

// Target is the Temporal service that runs take place on. Any number of runs
// may share it, also at once.
type Target struct {
	Address, Namespace string
	Description        string // in words, to print beside a timing

	client  client.Client
	private *harness.Server // nil for a cluster
	pace    *pace
}

// StartPrivate starts a server of its own. Neither the environment nor a
// profile can turn it, or its workers, towards another.
func StartPrivate(ctx context.Context, program harness.Program, options harness.ServerOptions) (*Target, error) {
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
// Its runs together take at most actionsPerSecond, on average. 0 means no limit.
func DialCluster(ctx context.Context, actionsPerSecond int) (*Target, error) {
	options, err := host.ClientOptions()
	if err != nil {
		return nil, err
	}
	t := &Target{Description: "an existing cluster", pace: newPace(actionsPerSecond)}
	if t.pace != nil {
		t.Description += fmt.Sprintf(" with --actions-per-second %d", actionsPerSecond)
	}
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

// lifetime ends the workflows on a cluster if this process is killed, and cannot end them itself.
func (t *Target) lifetime() time.Duration {
	if t.private != nil {
		return 0
	}
	return 7 * 24 * time.Hour
}

// workerCommand points a worker at the target. Given no address, it finds a cluster as DialCluster did.
func (t *Target) workerCommand(path string) harness.WorkerCommand[host.Config, host.Notice] {
	cmd, config := exec.Command(path), host.Config{Lifetime: t.lifetime(), Paced: t.pace != nil}
	if t.private != nil {
		config.Address, cmd.Env = t.Address, proc.Environ()
	}
	return harness.WorkerCommand[host.Config, host.Notice]{Cmd: cmd, Config: config}
}

// Stopped is closed when a private server's process has ended.
func (t *Target) Stopped() <-chan struct{} {
	if t.private == nil {
		return nil
	}
	return t.private.Done()
}

// Check returns an error if the server has died or no longer answers.
func (t *Target) Check() error {
	if t.private != nil {
		return t.private.Check()
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_, err := t.client.WorkflowService().GetSystemInfo(ctx, &workflowservice.GetSystemInfoRequest{})
	if err != nil && !host.IsDenied(err) {
		return fmt.Errorf("the cluster at %s no longer answers: %w", t.Address, err)
	}
	return nil
}

func (t *Target) denied(call string) error {
	return fmt.Errorf("the cluster at %s refused %s\nA run needs credentials that may write to the namespace %q",
		t.Address, explain.Plainly(call), t.Namespace)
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
	refused := t.client.TerminateWorkflow(ctx, workflowID, "", "its lab run was stopped")
	description, err := t.client.DescribeWorkflow(ctx, workflowID, "")
	switch {
	case isNotFound(err):
		return nil
	case refused != nil && !isNotFound(refused):
		return fmt.Errorf("the workflow %s may still be running, so terminate it yourself: %w", workflowID, refused)
	case err != nil:
		return fmt.Errorf("children of the workflow %s may still be running: %w", workflowID, err)
	}
	for _, pending := range description.RawResponse.GetPendingChildren() {
		err = errors.Join(err, t.terminate(ctx, pending.GetWorkflowId()))
	}
	return err
}

func isNotFound(err error) bool { return errors.As(err, new(*serviceerror.NotFound)) }
