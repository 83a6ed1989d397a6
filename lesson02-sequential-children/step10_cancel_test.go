package children_test

// Cancellation is a request, which workflow code sees as a cancelled context. The
// parent passes it on to the running child, and that may finish what it began.
// A new run inherits nothing of it: continue as new, and the request is lost.

import (
	"cmp"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep10_CancellingStopsTheBatch(t *testing.T) {
	labtest.InMemory(t, "cancel the batch", "workflow.go, account.go", func(step *labtest.Step) {
		// Three accounts, two to a run: account 1 is the last of its run, and 2 the last of all.
		for n := range 3 {
			cancelDuring(step, "Balance", n, n)
		}
		for n := range 2 {
			cancelDuring(step, "Credit", n, n+1)
		}

		cancelWithLastResult(step)

		// A parent that is terminated runs no more code, so only an option can act for it.
		for _, command := range step.Commands("InterestAccrualAccount") {
			if limit := cmp.Or(command.Child.WorkflowRunTimeout, command.Child.WorkflowExecutionTimeout); limit > 0 && limit < 5*24*time.Hour {
				step.Failf("A child has a workflow timeout of %v.\n\nThat ends it with no chance to run any code, perhaps between "+
					"credit and statement. A child may wait three days for a person, and then a day for the bank.", limit)
			}
			if command.Child.ParentClosePolicy != enumspb.PARENT_CLOSE_POLICY_REQUEST_CANCEL {
				step.Failf("The children's ParentClosePolicy is not REQUEST_CANCEL.\n\nIf the batch is terminated, the default " +
					"terminates its child, perhaps between credit and statement. ABANDON lets it pay after the batch was stopped.")
			}
		}
	})
}

// cancelDuring cancels a batch during a call for account n. So many accounts must end up paid.
func cancelDuring(step *labtest.Step, method string, n, paid int) {
	b := step.NewBank(sim.Config{Accounts: 3})
	input := batchOf(b)
	input.ItemsPerExecutionLimit = 2
	var statements atomic.Int32
	chain := labtest.RunChain(step, sim.World{Bank: b}, children.InterestAccrualBatch, input,
		func(_ int, env *testsuite.TestWorkflowEnvironment) {
			b.Observe(func(call sim.Call) {
				if call.Method == method && call.Account == n {
					env.CancelWorkflow()
					<-time.After(time.Second) // simulated: the request arrives while the call is under way
				}
				if call.Method == "SendStatement" {
					statements.Add(1)
				}
			})
		})
	sent := int(statements.Load())
	step.Advance(time.Minute) // a call that was under way still reaches the bank

	switch audit := b.Audit(period); {
	case audit.Failed > 0 || chain.Result.Failed > 0:
		step.Failf("The batch was cancelled during account %d, and treated that as the account's failure.\n\n"+
			"There is nothing wrong with the account. Return the error, and the batch ends as cancelled.", n)
	case len(chain.Inputs) > n/2+1:
		step.Failf("The batch was cancelled during account %d's %s call, and continued as new.\n\nThe new run knows nothing "+
			"of that, and pays everybody. A cancelled child may still succeed, so check ctx.Err() first.", n, method)
	case !temporal.IsCanceledError(chain.Err):
		step.Failf("The batch was cancelled during account %d, and did not end as cancelled.\n\nIt does if it returns "+
			"the child's error or ctx.Err(), wrapped with %%w or not at all.", n)
	case audit.Credited > paid:
		step.Failf("The batch was cancelled during account %d's %s call, and went on to pay %d accounts, not %d.\n\n"+
			"Whoever cancels wants no new payment to start. Disconnect the context only just before the credit.", n, method, audit.Credited, paid)
	case sent < paid:
		step.Failf("The batch was cancelled during account %d's credit, and ended with no statement sent for it.\n\n"+
			"Cancelling does not undo a payment. For the credit and after it, the child must use a disconnected context.", n)
	}
}

// cancelWithLastResult cancels an account in the workflow task that brings its
// interest, as happens when a worker was busy or down.
func cancelWithLastResult(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 1})
	env := step.NewWorkflowEnv(sim.World{Bank: b})
	calculated := false
	env.SetOnActivityCompletedListener(func(info *activity.Info, _ converter.EncodedValue, _ error) {
		calculated = calculated || info.ActivityType.Name == "CalculateInterest"
	})
	env.ExecuteWorkflow(func(ctx workflow.Context) error {
		accountCtx, cancel := workflow.WithCancel(ctx)
		ended := false
		workflow.Go(accountCtx, func(ctx workflow.Context) {
			_, _ = children.InterestAccrualAccount(ctx, account(0)) // the ledger says how it went
			ended = true
		})
		err := workflow.Await(ctx, func() bool { return calculated })
		cancel()
		return errors.Join(err, workflow.Await(ctx, func() bool { return ended }))
	})
	step.Must(env.GetWorkflowError())
	if b.Entry(period, 0).Credits > 0 {
		step.Failf("A cancellation came together with CalculateInterest's result, and the account was paid after it.\n\n" +
			"That Get succeeds, and a disconnected context then hides the request. Return ctx.Err(), if it is not " +
			"nil, just before you disconnect.")
	}
}
