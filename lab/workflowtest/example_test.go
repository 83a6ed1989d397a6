package workflowtest_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/history"
	"temporallab/lab/workflowtest"
)

// An Example function has no testing.T, so the examples that need a server are tests.

func TestTheNewsletterKeepsItsBudgetAndReplays(t *testing.T) {
	mailer := newsletterWorker(func(context.Context, int) error { return nil })
	server := workflowtest.NewServer(t)
	server.StartWorker(mailer)

	run, err := server.Client.ExecuteWorkflow(server.Context, client.StartWorkflowOptions{TaskQueue: "newsletter"}, SendNewsletter, Page{0, 30})
	require.NoError(t, err)
	require.NoError(t, run.Get(server.Context, nil))

	histories := server.Histories(run.GetID())
	require.Len(t, histories, 3, "one run for each page")
	require.NoError(t, workflowtest.Budget{Events: 33, Markers: workflowtest.None, Bytes: 10_000, Actions: 6}.Check(histories...))
	require.NoError(t, workflowtest.Replay(mailer, histories...))
}

// fakeMail keeps its record in a file, which outlives a worker.
type fakeMail struct {
	Outbox  string
	StuckAt int // a reader for whom send never returns
}

func (f fakeMail) send(ctx context.Context, reader int) error {
	if reader == f.StuckAt {
		<-ctx.Done()
		return ctx.Err()
	}
	sent, _ := os.ReadFile(f.Outbox) // there is none at first
	return os.WriteFile(f.Outbox, fmt.Append(sent, reader, " "), 0o600)
}

func TestTheNewsletterSurvivesAKill(t *testing.T) {
	program := workflowtest.NewProgram(t, func(mail fakeMail) workflowtest.Worker { return newsletterWorker(mail.send) })
	server := workflowtest.NewServer(t)
	outbox := filepath.Join(t.TempDir(), "outbox")

	first := program.Start(server, fakeMail{Outbox: outbox, StuckAt: 13})
	run, err := server.Client.ExecuteWorkflow(server.Context, client.StartWorkflowOptions{TaskQueue: "newsletter"}, SendNewsletter, Page{0, 15})
	require.NoError(t, err)
	workflowtest.AwaitHeartbeat(server, run.GetID(), func(next int) bool { return next == 13 })
	first.Kill()

	program.Start(server, fakeMail{Outbox: outbox, StuckAt: -1})
	require.NoError(t, run.Get(server.Context, nil))
	sent, err := os.ReadFile(outbox)
	require.NoError(t, err)
	require.Equal(t, "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 ", string(sent), "each reader gets one mail")

	scheduled := server.Histories(run.GetID())[0].OfType(enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED)[0]
	require.Equal(t, 10*time.Minute, scheduled.GetActivityTaskScheduledEventAttributes().GetHeartbeatTimeout().AsDuration())
}

// recorded reads what `temporal workflow show --output json` wrote.
func recorded() history.Run {
	file, err := os.Open("testdata/newsletter.json")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	events, err := client.HistoryFromJSON(file, client.HistoryJSONOptions{})
	if err != nil {
		log.Fatal(err)
	}
	return history.Run{WorkflowID: "newsletter-1", History: events}
}

func ExampleBudget_Check() {
	fmt.Println(workflowtest.Budget{Events: 11, Actions: 2}.Check(recorded()))
	fmt.Println(workflowtest.Budget{Events: 11, Actions: 1}.Check(recorded()))
	// Output:
	// <nil>
	// too many Actions: 2, and the budget is 1. They come from:
	//        1  ActivityTaskScheduled SendPage
	//        1  WorkflowExecutionStarted SendNewsletter
}

func ExampleReplay() {
	fmt.Println(workflowtest.Replay(newsletterWorker(nil), recorded()))

	// A timer before the activity would break every newsletter that is under way.
	changed := workflowtest.Worker{Register: func(r worker.Registry) {
		r.RegisterWorkflowWithOptions(func(ctx workflow.Context, readers Page) error {
			if err := workflow.Sleep(ctx, time.Minute); err != nil {
				return err
			}
			return SendNewsletter(ctx, readers)
		}, workflow.RegisterOptions{Name: "SendNewsletter"})
	}}
	fmt.Printf("%.76s\n", workflowtest.Replay(changed, recorded()))
	// Output:
	// <nil>
	// history 1 of 1, of the workflow "newsletter-1", does not replay: [TMPRL1100]
}
