package workflowtest_test

// docs/testing.md quotes these tests, and those of example_test.go.

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"go.uber.org/goleak"

	"temporallab/lab/workflowtest"
)

// SendUnlessWithdrawn gives an editor a day to withdraw the newsletter.
func SendUnlessWithdrawn(ctx workflow.Context, readers Page) (sent bool, err error) {
	withdrawals := workflow.GetSignalChannel(ctx, "withdraw")
	withdrawn, err := workflow.AwaitWithTimeout(ctx, 24*time.Hour, func() bool { return withdrawals.Len() > 0 })
	if withdrawn || err != nil {
		return false, err
	}
	return true, workflow.ExecuteChildWorkflow(ctx, SendNewsletter, readers).Get(ctx, nil)
}

func quietSuite() *testsuite.WorkflowTestSuite {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(slog.New(slog.DiscardHandler))
	return &suite
}

func TestAMockSeesItsInput(t *testing.T) {
	suite := quietSuite()
	env := suite.NewTestWorkflowEnvironment()
	env.RegisterActivity(&Mailer{})
	var asked Page
	env.OnActivity("SendPage", mock.Anything, mock.Anything).
		Run(func(args mock.Arguments) { asked = args[1].(Page) }).
		Return(nil)

	env.ExecuteWorkflow(SendNewsletter, Page{0, 7})

	require.NoError(t, env.GetWorkflowError())
	require.Equal(t, Page{0, 7}, asked)
}

func TestOnlyAWithdrawalInTimeStopsTheNewsletter(t *testing.T) {
	suite := quietSuite()
	for after, want := range map[time.Duration]bool{23 * time.Hour: false, 25 * time.Hour: true} {
		env := suite.NewTestWorkflowEnvironment()
		env.RegisterWorkflow(SendNewsletter)
		env.OnWorkflow(SendNewsletter, mock.Anything, mock.Anything).Return(nil)
		env.RegisterDelayedCallback(func() { env.SignalWorkflow("withdraw", nil) }, after)

		env.ExecuteWorkflow(SendUnlessWithdrawn, Page{0, 7})

		var sent bool
		require.NoError(t, env.GetWorkflowResult(&sent))
		require.Equal(t, want, sent, "withdrawn after %v", after)
	}
}

func TestTheActivityLeavesNoGoroutine(t *testing.T) {
	suite, mailer := quietSuite(), &Mailer{Send: func(context.Context, int) error { return nil }}
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	env := suite.NewTestActivityEnvironment()
	env.RegisterActivity(mailer)

	_, err := env.ExecuteActivity(mailer.SendPage, Page{0, 7})

	require.NoError(t, err)
}

func TestARetryBeginsAtTheLastHeartbeat(t *testing.T) {
	suite := quietSuite()
	var sent []int
	mailer := &Mailer{Send: func(_ context.Context, reader int) error {
		if sent = append(sent, reader); len(sent) == 3 {
			return context.DeadlineExceeded
		}
		return nil
	}}

	first := suite.NewTestActivityEnvironment()
	first.RegisterActivity(mailer)
	var next int
	first.SetOnActivityHeartbeatListener(func(_ *activity.Info, details converter.EncodedValues) { _ = details.Get(&next) })
	_, err := first.ExecuteActivity(mailer.SendPage, Page{0, 4})
	require.Error(t, err, "the third mail fails")

	retry := suite.NewTestActivityEnvironment()
	retry.RegisterActivity(mailer)
	retry.SetHeartbeatDetails(next)
	_, err = retry.ExecuteActivity(mailer.SendPage, Page{0, 4})
	require.NoError(t, err)
	require.Equal(t, []int{0, 1, 2, 2, 3}, sent)
}

func TestAPageIsOneActivityInTheHistory(t *testing.T) {
	server := workflowtest.NewServer(t)
	server.StartWorker(newsletterWorker(func(context.Context, int) error { return nil }))
	run, err := server.Client.ExecuteWorkflow(server.Context, client.StartWorkflowOptions{TaskQueue: "newsletter"}, SendNewsletter, Page{0, 7})
	require.NoError(t, err)
	require.NoError(t, run.Get(server.Context, nil))

	scheduled := 0
	events := server.Client.GetWorkflowHistory(server.Context, run.GetID(), "", false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		require.NoError(t, err)
		if event.GetEventType() == enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED {
			scheduled++
		}
	}
	require.Equal(t, 1, scheduled)
}

func TestARecordedHistoryStillReplays(t *testing.T) {
	replayer := worker.NewWorkflowReplayer()
	replayer.RegisterWorkflow(SendNewsletter)
	require.NoError(t, replayer.ReplayWorkflowHistoryFromJSONFile(slog.New(slog.DiscardHandler), "testdata/newsletter.json"))
}
