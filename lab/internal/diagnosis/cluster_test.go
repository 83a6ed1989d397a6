package diagnosis

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"google.golang.org/grpc"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/server"
	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
	children "temporallab/solutions/lesson02-sequential-children"
)

var private *trial.Target

func TestMain(m *testing.M) {
	program, err := server.Find(context.Background(), func(server.Progress) {})
	if err == nil {
		private, err = trial.StartPrivate(context.Background(), program, harness.ServerOptions{})
	}
	if err != nil {
		log.Fatal(err)
	}
	defer private.Close()
	m.Run()
}

func quietly(int, int) {}

func accounts(n int) trial.Options { return trial.Options{Bank: sim.Config{Accounts: n}} }

// play runs a lesson's solution, or one of its mistakes, and says where the job is.
func play(t *testing.T, number int, mistake string, options trial.Options) (Cluster, trial.Report) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	lesson := lessons[number-1]
	var edits course.Mistake
	if mistake != "" {
		edits, err = lesson.Mistake(mistake)
		require.NoError(t, err)
	}
	answer, err := lesson.WithMistake(edits)
	require.NoError(t, err)
	program, err := trial.Build(t.Context(), lesson, answer)
	require.NoError(t, err)
	defer program.Remove()

	cluster := Cluster{Options: client.Options{HostPort: private.Address}, RequestsPerSecond: 1000}
	options.Started = func(id string) { cluster.WorkflowID = id }
	report, err := trial.Run(t.Context(), private, program, options)
	require.NoError(t, err)
	require.Empty(t, report.Problem)
	return cluster, report
}

func kinds(job *Job) (found []string) {
	for _, finding := range job.Findings() {
		found = append(found, finding.Kind)
	}
	return found
}

func evidence(job *Job) (text string) {
	for _, finding := range job.Findings() {
		text += finding.Evidence + "\n"
	}
	return text
}

func TestFindingsInTheCoursesOwnHistories(t *testing.T) {
	slow := trial.Options{Bank: sim.Config{Accounts: 5, Latency: 1100 * time.Millisecond}}
	shortRuns := trial.Options{Bank: sim.Config{Accounts: 4600}, ChunksPerRun: 4, Concurrency: 10}
	for _, c := range []struct {
		lesson  int
		mistake string
		options trial.Options
		kinds   []string
		says    string
	}{
		{1, "", accounts(1), nil, ""},
		{4, "", slow, nil, ""},
		{5, "", trial.Options{Bank: sim.Config{Accounts: 30_000}, ChunksPerRun: 25}, nil, ""},
		{3, "", accounts(1200), []string{"cost-per-item", "list-carried"}, "lists 1,200 items, and reaches the limit of 2 MiB at about 18,2"},
		{3, "get-inside-the-loop", accounts(12), []string{"one-at-a-time"}, "started ProcessAccountInterest 12 times"},
		{3, "all-at-once", accounts(600), []string{"many-pending", "cost-per-item"}, "600 activities or children at once"},
		{3, "whole-list-to-each-activity", accounts(100), []string{"input-copied"}, "its own input to 100 activities"},
		{4, "no-heartbeat-timeout", slow, []string{"no-heartbeat-timeout"}, "the server waits for up to 30 min"},
		{5, "list-carried-through-every-run", shortRuns, []string{"large-payload", "list-carried"}, "with a list of 4,600 items"},
	} {
		t.Run(fmt.Sprint("lesson ", c.lesson, " ", c.mistake), func(t *testing.T) {
			cluster, _ := play(t, c.lesson, c.mistake, c.options)
			job := &Job{}
			require.NoError(t, job.ReadCluster(t.Context(), cluster, quietly))
			assert.Equal(t, c.kinds, kinds(job), evidence(job))
			assert.Contains(t, evidence(job), c.says)
		})
	}
}

func TestAWholeJobIsReadAndSaved(t *testing.T) {
	cluster, report := play(t, 2, "", accounts(16))
	var methods []string
	cluster.RequestsPerSecond = 100
	cluster.Options.ConnectionOptions.DialOptions = []grpc.DialOption{grpc.WithChainUnaryInterceptor(recordInto(&methods))}
	cluster.SaveIn = filepath.Join(t.TempDir(), "new folder")

	job, began := &Job{}, time.Now()
	require.NoError(t, job.ReadCluster(t.Context(), cluster, quietly))
	assert.GreaterOrEqual(t, time.Since(began), 16*10*time.Millisecond, "17 runs at 100 requests a second")
	assert.Subset(t, []string{"GetSystemInfo", "GetWorkflowExecutionHistory"}, methods, "it only reads")
	assert.Equal(t, []int{17, report.Events, report.HistoryBytes, report.Actions}, []int{job.Executions, job.Events, job.Bytes, job.Actions})
	assert.Len(t, job.Notes(), 1, "nothing is missing")
	// Whether a child's activities count as short depends on the machine.
	assert.Equal(t, []string{"one-at-a-time", "cost-per-item"}, slices.DeleteFunc(kinds(job), func(kind string) bool { return kind == "could-be-local" }))
	assert.Contains(t, evidence(job), "an item costs 58.6 events and 9.4 Actions. A run that does not continue as new is terminated at about item 5,497")

	files, err := filepath.Glob(filepath.Join(cluster.SaveIn, "*"))
	require.NoError(t, err)
	require.Len(t, files, 17)
	replayer := worker.NewWorkflowReplayer()
	replayer.RegisterWorkflow(children.InterestAccrualBatch)
	replayer.RegisterWorkflow(children.InterestAccrualAccount)
	for _, file := range files {
		require.NoError(t, replayer.ReplayWorkflowHistoryFromJSONFile(slog.New(slog.DiscardHandler), file))
	}
	assert.ErrorContains(t, (&Job{}).ReadCluster(t.Context(), cluster, quietly), "name an empty folder")

	t.Run("the folder, and a copy of one file, read the same", func(t *testing.T) {
		require.NoError(t, os.WriteFile(filepath.Join(cluster.SaveIn, "settings.json"), []byte("{}"), 0o600))
		saved := &Job{}
		require.NoError(t, saved.ReadFiles([]string{files[5], cluster.SaveIn}, quietly))
		assert.Equal(t, job.Counts, saved.Counts)
		assert.Equal(t, job.Findings(), saved.Findings())
		assert.Equal(t, job.Timeline, saved.Timeline)
		assert.Regexp(t, `Left out settings.json.*1 copy`, strings.Join(saved.Notes(), " "))
	})
	t.Run("the parent alone says what is missing", func(t *testing.T) {
		parent := &Job{}
		require.NoError(t, parent.ReadFiles(files[:1], quietly))
		assert.Contains(t, parent.Notes()[0], "16 child workflows")
		assert.Contains(t, evidence(parent), "own history, which was not read")
	})
	t.Run("a history that stops early spoils the folder", func(t *testing.T) {
		require.NoError(t, os.Truncate(files[3], 9000))
		assert.ErrorContains(t, (&Job{}).ReadFiles([]string{cluster.SaveIn}, quietly), "truncated")
	})
	t.Run("an interrupted read keeps what it has", func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		part := &Job{}
		cluster.SaveIn = ""
		require.Error(t, part.ReadCluster(ctx, cluster, func(int, int) { interrupt() }))
		assert.Equal(t, 1, part.Executions)
		assert.Contains(t, part.Notes()[0], "16 child workflows")
	})
	t.Run("an unknown ID is named", func(t *testing.T) {
		cluster.WorkflowID = "no-such-job"
		assert.ErrorContains(t, (&Job{}).ReadCluster(t.Context(), cluster, quietly), `no such run of a workflow with the ID "no-such-job"`)
	})
}

func recordInto(methods *[]string) grpc.UnaryClientInterceptor {
	var mu sync.Mutex
	return func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, call grpc.UnaryInvoker, options ...grpc.CallOption) error {
		mu.Lock()
		*methods = append(*methods, path.Base(method))
		mu.Unlock()
		return call(ctx, method, request, reply, conn, options...)
	}
}
