package children_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/coursetest"
	"temporallab/lab/sim"
	"temporallab/lab/workflowtest"
	children "temporallab/solutions/lesson02-sequential-children"
)

func TestSolution(t *testing.T) { coursetest.Solution(t) }

// The other tests are for what the steps do not ask of a learner.

var firstAccount = children.AccountInput{Period: "2027-01", AccountID: sim.ID(0)}

func TestACreditThatOutlivesItsTerminatedChildIsCounted(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 1})
	crediting, answer := make(chan struct{}), make(chan struct{})
	begin := sync.OnceFunc(func() { close(crediting) })
	b.Intercept(func(_ context.Context, call sim.Call) error {
		if call.Method == "Credit" {
			begin()
			<-answer
		}
		return nil
	})
	server := workflowtest.NewServer(t)
	server.StartWorker(workflowtest.Worker{TaskQueue: children.TaskQueue, Register: func(r worker.Registry) { children.Register(r, b) }})
	input := children.BatchInput{Period: firstAccount.Period, Accounts: b.All(), Limits: bank.Limits{CallTimeout: 2 * time.Second}}
	run, err := server.Client.ExecuteWorkflow(server.Context, client.StartWorkflowOptions{TaskQueue: children.TaskQueue}, children.InterestAccrualBatch, input)
	require.NoError(t, err)

	<-crediting
	require.NoError(t, server.Client.TerminateWorkflow(server.Context, children.AccountWorkflowID(firstAccount), "", "it looks hung"))
	// The bank pays as soon as the batch has begun to wait, or has made up its mind.
	for events := server.Client.GetWorkflowHistory(server.Context, run.GetID(), "", true, 0); events.HasNext(); {
		event, err := events.Next()
		require.NoError(t, err)
		if event.GetEventType() == enumspb.EVENT_TYPE_TIMER_STARTED {
			break
		}
	}
	close(answer)

	var result bank.Result
	require.NoError(t, run.Get(server.Context, &result))
	require.Equal(t, 1, result.Total())
	require.Equal(t, b.Audit(input.Period).Credited, result.Credited)
	require.NotEmpty(t, server.Histories(run.GetID())[0].OfType(enumspb.EVENT_TYPE_TIMER_FIRED), "the batch did not wait for the credit")
}

func activityEnv(b *sim.Bank) *testsuite.TestActivityEnvironment {
	env := new(testsuite.WorkflowTestSuite).NewTestActivityEnvironment()
	env.RegisterActivity(&children.Activities{Bank: b})
	return env
}

func TestAWitnessWithAProductIsFoundInTheBanksList(t *testing.T) {
	env := activityEnv(sim.NewBank(sim.Config{Accounts: 4})) // only account 3 has a product
	_, err := env.ExecuteActivity("TryWitness", children.WitnessInput{Account: firstAccount, Witnesses: []string{sim.ID(1)}, FailedActivity: "ProductBalance"})
	require.NoError(t, err)
}

func TestOneFailedNoteAboutAPaidAccountFailsNothing(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 4})
	_, err := bank.Accrue(t.Context(), b, firstAccount.Period, firstAccount.AccountID)
	require.NoError(t, err)
	b.InterceptFirst(func(_ context.Context, call sim.Call) error {
		if call.Method == "RecordFailure" {
			return errors.New("502 Bad Gateway")
		}
		return nil
	})

	_, err = activityEnv(b).ExecuteActivity("SetAside", children.SetAsideInput{Account: firstAccount, Reason: "frozen"})

	require.NoError(t, err)
	require.True(t, b.Entry(firstAccount.Period, 0).SaysPaid)
}

func TestARerunFindsAWitnessThatAnEarlierBatchPaid(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 4})
	_, err := bank.Accrue(t.Context(), b, firstAccount.Period, sim.ID(2))
	require.NoError(t, err)

	_, err = activityEnv(b).ExecuteActivity("TryWitness", children.WitnessInput{Account: firstAccount, FailedActivity: "CreditInterest"})

	require.NoError(t, err)
	require.Equal(t, 1, b.Settled(), "a witness must pay nobody")
}

func workflowEnv(b *sim.Bank) *testsuite.TestWorkflowEnvironment {
	env := new(testsuite.WorkflowTestSuite).NewTestWorkflowEnvironment()
	children.Register(env, b)
	return env
}

func TestAPaidAccountWhoseNoteIsRejectedIsCounted(t *testing.T) {
	b := sim.NewBank(sim.Config{Accounts: 1})
	b.Intercept(func(_ context.Context, call sim.Call) error {
		if call.Method == "SendStatement" || call.Method == "RecordFailure" {
			return bank.ErrRejected
		}
		return nil
	})
	env := workflowEnv(b)
	env.ExecuteWorkflow(children.InterestAccrualBatch, children.BatchInput{Period: firstAccount.Period, Accounts: b.All()})

	var result bank.Result
	require.NoError(t, env.GetWorkflowResult(&result))
	require.Equal(t, bank.Result{Credited: 1, Unrecorded: 1, Interest: b.Interest(0)}, result)
}

func TestACancellationThatComesWithAnActivitysErrorIsKept(t *testing.T) {
	for failing, cancelled := range map[error]bool{bank.ErrUnavailable: true, bank.ErrRejected: false} {
		b := sim.NewBank(sim.Config{Accounts: 1})
		b.Intercept(func(context.Context, sim.Call) error { return failing })
		env := workflowEnv(b)
		env.ExecuteWorkflow(func(ctx workflow.Context) (bank.Cents, error) {
			ctx, cancel := workflow.WithCancel(ctx)
			env.SetOnActivityCompletedListener(func(*activity.Info, converter.EncodedValue, error) { cancel() })
			return children.InterestAccrualAccount(ctx, firstAccount)
		})
		require.Error(t, env.GetWorkflowError())
		require.Equal(t, cancelled, temporal.IsCanceledError(env.GetWorkflowError()), "with %v", failing)
	}
}
