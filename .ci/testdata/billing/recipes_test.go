package billing_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	chunked "example.com/billing/interest"
	"example.com/billing/interest/sim"
	"example.com/billing/interest/workflowtest"
)

// The recipes are the bash blocks of docs/production.md. The last one leaves the histories that its replay test reads.
func TestRecipes(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 40})
	server := workflowtest.NewServer(t)
	server.StartWorker(workflowtest.Worker{TaskQueue: chunked.TaskQueue, Register: func(r worker.Registry) {
		chunked.Register(r, b)
		r.RegisterWorkflow(chunked.MonthlyInterest)
	}})
	bash := func(script string) {
		cmd := exec.CommandContext(server.Context, "bash", "-euo", "pipefail", "-c", script)
		// With no other variable and no profile, the CLI can reach only this server.
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TEMPORAL_ADDRESS=" + server.Address}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s\n%s", script, out)
	}
	recipe := func(name string) string {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		return string(text)
	}
	awaitClosed := func(runs int) {
		request := &workflowservice.CountWorkflowExecutionsRequest{Query: "ExecutionStatus IN ('Completed', 'ContinuedAsNew')"}
		require.Eventually(t, func() bool {
			count, _ := server.Client.CountWorkflow(server.Context, request)
			return count.GetCount() == int64(runs)
		}, 2*time.Minute, 50*time.Millisecond)
	}

	bash(recipe("recipe1.sh")) // create the Schedule
	bash(recipe("recipe2.sh")) // backfill two months
	awaitClosed(4)
	require.Equal(t, b.Accounts, b.Audit("2026-10").Credited)
	require.Equal(t, b.Accounts, b.Audit("2026-11").Credited)

	// The third run of this chain only finds that no account is left.
	_, err := server.Client.ExecuteWorkflow(server.Context, client.StartWorkflowOptions{ID: "interest-2027-01", TaskQueue: chunked.TaskQueue},
		chunked.InterestAccrualBatchChunked, chunked.BatchInput{Period: "2027-01", ChunkSize: 10, ChunksPerRun: 2})
	require.NoError(t, err)
	awaitClosed(4 + 3)

	requireSaved := func(histories int) {
		files, err := filepath.Glob("interest/testdata/histories/*.json")
		require.NoError(t, err)
		require.Len(t, files, histories)
	}
	require.NoError(t, os.RemoveAll("interest/testdata/histories"))
	bash(recipe("recipe3.sh"))
	requireSaved(3)
	bash(strings.Replace(recipe("recipe3.sh"), "interest-2027-01", "interest-monthly-2026-11-01T02:00:00Z", 1))
	requireSaved(3 + 2) // the scheduled workflow and its child
	bash("temporal workflow show --workflow-id interest-2027-01 --output json > last-run.json")
}
