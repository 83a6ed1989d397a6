package workflowtest_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"go.uber.org/goleak"

	"temporallab/lab/internal/proc"
	_ "temporallab/lab/internal/server" // the built-in server
	"temporallab/lab/workflowtest"
)

// A user's package may check for leaks too, and must find none of ours.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func start(t *testing.T, server *workflowtest.Server, workflow string, readers Page) client.WorkflowRun {
	run, err := server.Client.ExecuteWorkflow(server.Context, client.StartWorkflowOptions{TaskQueue: "newsletter"}, workflow, readers)
	require.NoError(t, err)
	return run
}

// withParent adds a workflow that runs a local activity, and then the newsletter as a child.
func withParent(w workflowtest.Worker) workflowtest.Worker {
	register := w.Register
	w.Register = func(r worker.Registry) {
		register(r)
		r.RegisterWorkflowWithOptions(func(ctx workflow.Context, readers Page) error {
			local := workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{StartToCloseTimeout: time.Minute})
			if err := workflow.ExecuteLocalActivity(local, proofread).Get(ctx, nil); err != nil {
				return err
			}
			return workflow.ExecuteChildWorkflow(ctx, SendNewsletter, readers).Get(ctx, nil)
		}, workflow.RegisterOptions{Name: "Parent"})
	}
	return w
}

func proofread() error { return nil }

func TestBudgetsAndReplaysCoverChildrenAndTheirChains(t *testing.T) {
	mailer := withParent(newsletterWorker(func(context.Context, int) error { return nil }))
	server := workflowtest.NewServer(t)
	server.StartWorker(mailer)
	run := start(t, server, "Parent", Page{0, 30})
	require.NoError(t, run.Get(server.Context, nil))
	histories := server.Histories(run.GetID())
	require.Len(t, histories, 4)

	for says, budget := range map[string]workflowtest.Budget{
		`too many markers: 1, and the budget is 0.*\n +1  MarkerRecorded proofread$`:        {Markers: workflowtest.None},
		`too many bytes: \d+, and the budget is 9.*\n +\d+  WorkflowExecutionStarted SendN`: {Bytes: 9},
		`too many Actions: 9, and the budget is 8.*\n +3  ActivityTaskScheduled SendPage`:   {Actions: 8},
		`the budget sets no limit`: {},
	} {
		assert.Regexp(t, says, fmt.Sprint(budget.Check(histories...)))
	}
	assert.NoError(t, workflowtest.Budget{Markers: 1, Actions: 9}.Check(histories...))
	assert.Regexp(t, `too many events: 33, and the budget is 32(?s:.*) 3  ActivityTaskCompleted SendPage`,
		fmt.Sprint(workflowtest.Budget{Events: 32}.Check(histories[1:]...)))
	assert.ErrorContains(t, workflowtest.Budget{Events: 1}.Check(), "nothing was checked")

	assert.NoError(t, workflowtest.Replay(mailer, histories...))
	assert.ErrorContains(t, workflowtest.Replay(mailer), "nothing was checked")
	skipsTheMiddlePage := workflowtest.Worker{Register: func(r worker.Registry) {
		r.RegisterWorkflowWithOptions(func(ctx workflow.Context, readers Page) error {
			if readers.First == pageSize {
				return workflow.Sleep(ctx, time.Second)
			}
			return SendNewsletter(ctx, readers)
		}, workflow.RegisterOptions{Name: "SendNewsletter"})
	}}
	assert.ErrorContains(t, workflowtest.Replay(skipsTheMiddlePage, histories[1:]...), "history 2 of 3")
}

func TestEachProgramOfASubtestRunsItsOwnWorker(t *testing.T) {
	t.Run("a (deploy) to a child's worker", func(t *testing.T) {
		old := workflowtest.NewProgram(t, func(mail fakeMail) workflowtest.Worker {
			w := withParent(newsletterWorker(func(ctx context.Context, reader int) error {
				if reader == 2 { // only a graceful stop gets past it
					<-activity.GetWorkerStopChannel(ctx)
				}
				return mail.send(ctx, reader)
			}))
			w.Options.WorkerStopTimeout = time.Second
			return w
		})
		next := workflowtest.NewProgram(t, func(outbox string) workflowtest.Worker {
			return withParent(newsletterWorker(func(ctx context.Context, reader int) error {
				return fakeMail{Outbox: outbox, StuckAt: -1}.send(ctx, 100+reader)
			}))
		})
		server := workflowtest.NewServer(t)
		outbox := filepath.Join(t.TempDir(), "outbox")

		stopped := old.Start(server, fakeMail{Outbox: outbox, StuckAt: 3})
		run := start(t, server, "Parent", Page{0, 5})
		assert.Equal(t, 2, workflowtest.AwaitHeartbeat(server, run.GetID(), func(next int) bool { return next >= 2 }))
		stopped.Stop()
		next.Start(server, outbox)
		require.NoError(t, run.Get(server.Context, nil))
		sent, err := os.ReadFile(outbox)
		require.NoError(t, err)
		assert.Regexp(t, `^0 1 2 (102 )?103 104 $`, string(sent))
	})
}

func TestAKillDuringAWorkflowTaskCostsOneSecond(t *testing.T) {
	program := workflowtest.NewProgram(t, func(url string) workflowtest.Worker {
		return workflowtest.Worker{TaskQueue: "newsletter", Register: func(r worker.Registry) {
			r.RegisterWorkflowWithOptions(func(ctx workflow.Context, _ Page) error {
				ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{StartToCloseTimeout: time.Hour})
				return workflow.ExecuteLocalActivity(ctx, get, url).Get(ctx, nil)
			}, workflow.RegisterOptions{Name: "Get"})
		}}
	})
	server := workflowtest.NewServer(t)
	called := make(chan struct{})
	fake := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/stuck" {
			close(called)
			<-r.Context().Done()
		}
	}))
	t.Cleanup(fake.Close)

	first := program.Start(server, fake.URL+"/stuck")
	run := start(t, server, "Get", Page{})
	<-called
	first.Kill()
	program.Start(server, fake.URL)
	require.NoError(t, run.Get(server.Context, nil))
	started := server.Histories(run.GetID())[0].Events[0].GetWorkflowExecutionStartedEventAttributes()
	assert.Equal(t, time.Second, started.GetWorkflowTaskTimeout().AsDuration())
}

func get(url string) error {
	reply, err := http.Get(url)
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

// failures are tests that must fail. Each runs in a process of its own.
var failures = map[string]struct {
	says string
	test func(*testing.T)
}{
	"crash": {"panic: out of stamps", func(t *testing.T) {
		program := workflowtest.NewProgram(t, func(struct{}) workflowtest.Worker {
			return newsletterWorker(func(context.Context, int) error { go panic("out of stamps"); select {} })
		})
		server := workflowtest.NewServer(t)
		program.Start(server, struct{}{})
		_ = start(t, server, "SendNewsletter", Page{0, 1}).Get(server.Context, nil)
	}},
	"order": {"call NewProgram before NewServer", func(t *testing.T) {
		server := workflowtest.NewServer(t)
		workflowtest.NewProgram(t, func(struct{}) workflowtest.Worker { return newsletterWorker(nil) }).Start(server, struct{}{})
	}},
	"ended": {"ended (Completed) before the awaited heartbeat", func(t *testing.T) {
		server := workflowtest.NewServer(t)
		server.StartWorker(newsletterWorker(func(context.Context, int) error { return nil }))
		workflowtest.AwaitHeartbeat(server, start(t, server, "SendNewsletter", Page{0, 3}).GetID(), func(next int) bool { return next > 3 })
	}},
	"stuck": {"The last details were: SendPage 2", func(t *testing.T) {
		server := workflowtest.NewServer(t)
		server.StartWorker(newsletterWorker(fakeMail{Outbox: filepath.Join(t.TempDir(), "outbox"), StuckAt: 2}.send))
		id := start(t, server, "SendNewsletter", Page{0, 3}).GetID()
		workflowtest.AwaitHeartbeat(server, id, func(next int) bool { return next == 2 })
		*workflowtest.HeartbeatPatience = 300 * time.Millisecond
		workflowtest.AwaitHeartbeat(server, id, func(next int) bool { return next == 3 })
	}},
	"retrying": {`Its last failure: "out of stamps"`, func(t *testing.T) {
		server := workflowtest.NewServer(t)
		retried := make(chan struct{})
		server.StartWorker(newsletterWorker(func(ctx context.Context, _ int) error {
			if activity.GetInfo(ctx).Attempt == 1 {
				return errors.New("out of stamps")
			}
			close(retried)
			<-ctx.Done()
			return ctx.Err()
		}))
		start(t, server, "SendNewsletter", Page{0, 1})
		<-retried
		require.Eventually(t, func() bool { return workflowtest.DescribeOpenWorkflows(server) != "" }, time.Minute, 10*time.Millisecond)
		t.Error(workflowtest.DescribeOpenWorkflows(server))
	}},
	"server": {"the Temporal server has stopped", func(t *testing.T) {
		server := workflowtest.NewServer(t)
		run := start(t, server, "SendNewsletter", Page{0, 1})
		children, err := (&process.Process{Pid: int32(os.Getpid())}).Children()
		require.NoError(t, err)
		for _, child := range children {
			if command, _ := child.Cmdline(); strings.Contains(command, "start-dev") {
				require.NoError(t, child.Kill())
			}
		}
		_ = run.Get(server.Context, nil)
	}},
}

func TestAFailureSaysWhatHappened(t *testing.T) {
	for name, failure := range failures {
		t.Run(name, func(t *testing.T) {
			if os.Getenv("MUST_FAIL") != "" {
				failure.test(t)
				return
			}
			cmd := exec.Command(os.Args[0], "-test.run="+t.Name(), "-test.timeout=2m")
			cmd.Env = append(os.Environ(), "MUST_FAIL=1")
			output, err := cmd.CombinedOutput()
			assert.Error(t, err)
			assert.Contains(t, string(output), failure.says)
		})
	}
}

func TestThePackageNeedsNothingOfTheCourse(t *testing.T) {
	deps := func(packages ...string) []string {
		const format = "{{with .Module}}{{if eq .Path `temporallab`}}{{$.ImportPath}}{{else}}{{.Path}}{{end}}{{end}}"
		listed, err := proc.Go{}.Output(t.Context(), append([]string{"list", "-deps", "-f", format}, packages...)...)
		require.NoError(t, err)
		return strings.Fields(listed)
	}
	allowed := append(deps("go.temporal.io/sdk/testsuite", "github.com/stretchr/testify/require"),
		"temporallab/lab/workflowtest", "temporallab/lab/history",
		"temporallab/lab/internal/harness", "temporallab/lab/internal/proc", "temporallab/lab/internal/stall")
	assert.Subset(t, allowed, deps("."))
}
