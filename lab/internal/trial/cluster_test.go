package trial

import (
	"context"
	"net"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/api/proxy"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"temporallab/lab/history"
	"temporallab/lab/sim"
)

// dialCluster treats a local address as somebody's cluster.
func dialCluster(t *testing.T, address string, actionsPerSecond int) *Target {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "TEMPORAL_") {
			t.Setenv(name, "") // so that it is put back
			require.NoError(t, os.Unsetenv(name))
		}
	}
	t.Setenv("TEMPORAL_CONFIG_FILE", os.DevNull)
	t.Setenv("TEMPORAL_ADDRESS", address)
	cluster, err := DialCluster(t.Context(), actionsPerSecond)
	require.NoError(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}

func TestAnInterruptedRunLeavesNothingOnACluster(t *testing.T) {
	program := build(t, 2, solution)
	cluster := dialCluster(t, private.Address, 0)

	// The second child never ends by itself.
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ids := make(chan string, 1)
	_, err := Run(ctx, cluster, program, Options{
		Bank: sim.Config{Accounts: 3}, SlowAccount: 1, SlowBy: time.Hour,
		Started: func(id string) { ids <- id },
		Progress: func(int) {
			id := <-ids
			ids <- id
			if runs, _ := history.Fetch(ctx, private.client, id, ""); len(runs) == 3 {
				interrupt()
			}
		},
	})
	require.ErrorIs(t, err, context.Canceled)

	runs, err := history.Fetch(t.Context(), private.client, <-ids, "")
	require.NoError(t, err)
	require.Len(t, runs, 3)
	assert.NotEmpty(t, runs[0].OfType(enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED))
	for _, run := range runs {
		assert.False(t, private.isRunning(t.Context(), run.WorkflowID), run.WorkflowID)
		timeout := run.Events[0].GetWorkflowExecutionStartedEventAttributes().GetWorkflowExecutionTimeout()
		assert.Equal(t, 7*24*time.Hour, timeout.AsDuration(), "after kill -9, only this would end %s", run.WorkflowID)
	}
}

// denying returns the address of the private server as seen with credentials that lack some methods.
func denying(t *testing.T, methods string) string {
	conn, err := grpc.NewClient(private.Address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	service, err := proxy.NewWorkflowServiceProxyServer(proxy.WorkflowServiceProxyOptions{Client: workflowservice.NewWorkflowServiceClient(conn)})
	require.NoError(t, err)
	denied := regexp.MustCompile(methods)
	front := grpc.NewServer(grpc.UnaryInterceptor(func(ctx context.Context, request any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
		if denied.MatchString(path.Base(info.FullMethod)) {
			return nil, status.Error(codes.PermissionDenied, "Request unauthorized.")
		}
		return next(ctx, request)
	}))
	workflowservice.RegisterWorkflowServiceServer(front, service)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = front.Serve(listener) }()
	t.Cleanup(front.Stop)
	return listener.Addr().String()
}

func TestDeniedCredentialsAreNamed(t *testing.T) {
	program := build(t, 4, solution)
	for name, methods := range map[string]string{
		"read-only":           "^(Start|Terminate|Poll|Respond)",
		"no access":           "Namespace|Workflow|Activity",
		"may only poll":       "^(Start|Terminate|DescribeWorkflow)",
		"may start, not poll": "^Poll",
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Run(t.Context(), dialCluster(t, denying(t, methods), 0), program, Options{Bank: sim.Config{Accounts: 1}})
			require.Error(t, err)
			assert.Regexp(t, `^the cluster at \S+ refused \w+: Request unauthorized.\nA run needs credentials that may write to the namespace "default"$`, err.Error())
		})
	}
}

func TestAClusterIsHeldToItsPace(t *testing.T) {
	const perSecond = 20
	for lesson, options := range map[int]Options{
		1: {Bank: sim.Config{Accounts: 9}},
		3: {Bank: sim.Config{Accounts: 80}, Concurrency: 5},
	} {
		program := build(t, lesson, solution)
		report, err := Run(t.Context(), dialCluster(t, private.Address, perSecond), program, options)
		require.NoError(t, err)
		require.True(t, report.OK, "%+v", report)
		// A second's worth is there at the start, and the last tasks are paid for after the end.
		unpaid := perSecond + 15
		assert.Greater(t, report.Seconds, float64(options.ForecastActions(program.Lesson)-unpaid)/perSecond, "lesson %d", lesson)
	}
}
