package pool_test

// The workflow of this pattern is one call. With a single activity doing all
// the work, its options decide how soon a crash is noticed and how often the
// batch is tried. The activity is mocked here, with testsuite's OnActivity.

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

func TestStep01_TheWorkflowSetsTheOptions(t *testing.T) {
	labtest.InMemory(t, "run one long activity", "workflow.go", func(step *labtest.Step) {
		input := inputFor(step.NewBank(sim.Config{Accounts: 3}), 2)
		want := bank.Result{Credited: 3, Interest: 1234}
		var sent pool.BatchInput
		env := step.NewWorkflowEnv(sim.World{})
		env.OnActivity(activityName, mock.Anything, mock.Anything).
			Run(func(args mock.Arguments) { sent, _ = args[1].(pool.BatchInput) }).
			Return(want, nil)

		env.ExecuteWorkflow(pool.InterestAccrualBatchGoroutines, input)

		var got bank.Result
		step.Must(env.GetWorkflowResult(&got))
		commands := step.Commands()
		if len(commands) != 1 || commands[0].Activity == nil {
			step.Failf("The workflow should run exactly one regular activity, %s.", activityName)
		}
		switch options := commands[0].Activity; {
		case options.HeartbeatTimeout == 0:
			step.Failf("The activity has no HeartbeatTimeout.\n\nThe server cannot see a worker die. Without one, it " +
				"waits for the whole StartToCloseTimeout before it retries.")
		case options.HeartbeatTimeout < 10*time.Second || options.HeartbeatTimeout > 2*time.Minute:
			step.Failf("The HeartbeatTimeout is %v, and should be 30 seconds.\n\nMuch less treats a short pause as a crash. "+
				"Much more leaves the batch idle after a real one.", options.HeartbeatTimeout)
		case options.StartToCloseTimeout < 30*time.Minute:
			step.Failf("The StartToCloseTimeout is %v, and should be 30 minutes.\n\nIt limits a whole attempt, "+
				"even one that is going well: heartbeats do not extend it.", options.StartToCloseTimeout)
		case options.ScheduleToCloseTimeout == 0 && (attempts(options) < 3 || attempts(options) > 10):
			step.Failf("The activity should have 3 attempts, or a deadline in ScheduleToCloseTimeout.\n\nEach crash uses " +
				"up an attempt. With the default, no limit, a batch that cannot succeed never fails either, so nobody is told.")
		}
		require.Equal(step, input, sent, "The activity should get the workflow's input as it is.")
		require.Equal(step, want, got, "The workflow should return the activity's result.")

		env = step.NewWorkflowEnv(sim.World{})
		env.OnActivity(activityName, mock.Anything, mock.Anything).Return(bank.Result{}, errors.New("the bank is down"))
		env.ExecuteWorkflow(pool.InterestAccrualBatchGoroutines, input)
		if env.GetWorkflowError() == nil {
			step.Failf("Every attempt of the activity failed, and the workflow reported success.\n\nReturn the error from Get.")
		}

		input.Period = ""
		env = step.NewWorkflowEnv(sim.World{})
		env.OnActivity(activityName, mock.Anything, mock.Anything).Return(want, nil)
		env.ExecuteWorkflow(pool.InterestAccrualBatchGoroutines, input)
		if env.GetWorkflowError() == nil {
			step.Failf("A batch with no Period was accepted.\n\nEvery month would then share its idempotency keys, " +
				"and only the first be paid. Keep the check that the stub begins with.")
		}
	})
}

func attempts(options *workflow.ActivityOptions) int32 {
	if options.RetryPolicy == nil {
		return 0
	}
	return options.RetryPolicy.MaximumAttempts
}
