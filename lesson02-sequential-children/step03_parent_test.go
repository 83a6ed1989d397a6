package children_test

// ExecuteChildWorkflow returns a future at once, as ExecuteActivity does. It is
// the Get inside the loop that makes the batch sequential. testsuite runs the
// children too, so this step sees every call that they make to the bank.

import (
	"errors"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep03_ChildrenRunOneAfterAnother(t *testing.T) {
	labtest.InMemory(t, "run the children in order", "workflow.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 12, Latency: time.Second})
		var mu sync.Mutex
		var calls []int
		b.Observe(func(call sim.Call) {
			mu.Lock()
			defer mu.Unlock()
			calls = append(calls, call.Account)
		})
		listed := []int{4, 9, 0, 11, 2, 7, 5, 1, 10, 3, 8, 6}

		chain := runBatch(step, b, batchOf(b, listed...))
		step.Must(chain.Err)

		if started := len(step.Commands("InterestAccrualAccount")); started != len(listed) {
			step.Failf("The batch started %d child workflows for %d accounts.\n\nCalled as a plain function, the "+
				"account's workflow has no ID and no history of its own: it all goes into the parent's.", started, len(listed))
		}
		if b.Peak() > 1 {
			step.Failf("The bank was working on %d accounts at once.\n\nWait for each child before you start the next. "+
				"Nothing else limits the load, and the server allows only 2,000 pending children.", b.Peak())
		}
		step.CheckLedger(b, period, chain.Result)
		if order := slices.Compact(calls); !slices.Equal(order, listed) {
			step.Failf("The accounts were taken out of order:\n\n  listed  %v\n  taken   %v\n\nRange over the input's slice. "+
				"A map's order is different on replay, so the parent would be stuck after a worker's restart.", listed, order)
		}

		returnsItsChildsError(step, b)

		undated, negative := batchOf(b), batchOf(b)
		undated.Period, negative.ItemsPerExecutionLimit = "", -1
		if runBatch(step, b, undated).Err == nil || runBatch(step, b, negative).Err == nil {
			step.Failf("The batch ran with no Period, or with a negative limit.\n\nKeep the check that the stub began " +
				"with. With no period the idempotency keys are new, and everybody is paid again.")
		}
	})
}

// returnsItsChildsError uses the SDK's environment with no help from the kit, as a test at work does.
func returnsItsChildsError(step *labtest.Step, b *sim.Bank) {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(slog.New(slog.DiscardHandler))
	env := suite.NewTestWorkflowEnvironment()
	children.Register(env, b)
	env.OnWorkflow(children.InterestAccrualAccount, mock.Anything, mock.Anything).Return(bank.Cents(0), errors.New("out of order"))

	env.ExecuteWorkflow(children.InterestAccrualBatch, impatient(step, batchOf(b, 0)))

	require.Error(step, env.GetWorkflowError(), "The only child failed, and the batch reported success. Check the error from Get.")
}
