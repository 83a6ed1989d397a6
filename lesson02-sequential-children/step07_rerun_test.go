package children_test

// A workflow ID is a lock and a receipt: the server lets one workflow run under
// it at a time, and remembers how that one ended. testsuite remembers no other
// batch, and refuses an ID with a different error, so this takes a real server.

import (
	"context"
	"slices"
	"testing"

	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	"temporallab/lab/history"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep07_ARerunRetriesOnlyWhatFailed(t *testing.T) {
	labtest.OnServer(t, "run the batch again", "account.go, workflow.go", func(step *labtest.Step, server *labtest.Server) {
		b := step.NewBank(sim.Config{Accounts: 2})
		server.StartWorker(sim.World{Bank: b})

		// Account 0 is frozen, and account 1 is listed twice.
		b.Reject(0)
		var first, second bank.Result
		err := server.Start(children.InterestAccrualBatch, batchOf(b, 0, 1, 1)).Wait(&first)
		checkIDs(step, server)
		checkNotRedone(step, b, "was listed twice", err)
		if first.Credited != 1 || first.Failed != 1 || first.Interest != b.Interest(1) {
			step.Failf("One account is frozen and one is listed twice. The result has %d credited, %d failed and %d cents, "+
				"not 1, 1 and %d.\n\nCount the repeat as AlreadyCredited.", first.Credited, first.Failed, first.Interest, b.Interest(1))
		}

		b.Accept(0)
		err = server.Start(children.InterestAccrualBatch, batchOf(b)).Wait(&second)
		if b.Entry(period, 0).Credits == 0 {
			step.Failf("Account 0 failed and was fixed, but the second batch did not pay it.\n\nWith REJECT_DUPLICATE " +
				"an ID is used up, no matter how its workflow ended. ALLOW_DUPLICATE_FAILED_ONLY lets a failed one run again.")
		}
		checkNotRedone(step, b, "was paid by the first batch", err)
		if second.Credited != 1 || second.AlreadyCredited != 1 || second.Failed != 0 {
			step.Failf("The second batch paid one account and skipped one. Its result has %d Credited, %d AlreadyCredited "+
				"and %d Failed.\n\nIt must count both.", second.Credited, second.AlreadyCredited, second.Failed)
		}

		checkStillRunning(step, server, b)
		checkNoAnswer(step, server, b)
		step.Logf("The second batch ran the account that had failed, and skipped the one that was paid.")
	})
}

func checkIDs(step *labtest.Step, server *labtest.Server) {
	id, nextMonth := children.AccountWorkflowID(account(0)), children.AccountInput{Period: "2027-02", AccountID: sim.ID(0)}
	if id == "" {
		step.Failf("AccountWorkflowID is not written yet.\n\nThe TODO in it says what to write, and this step's section of README.md says why.")
	}
	if id == children.AccountWorkflowID(account(1)) || id == children.AccountWorkflowID(nextMonth) {
		step.Failf("AccountWorkflowID is %q for another account or another period too.\n\nWhichever came second "+
			"would be treated as paid, and skipped.", id)
	}
	if _, err := server.Client.DescribeWorkflow(server.Context, id, ""); err != nil {
		step.Failf("No workflow has the ID %q.\n\nPass ExecuteChildWorkflow the context that WithChildOptions returns. By default a child's ID comes from its parent's run ID. Nobody "+
			"can look the account up, and a second batch cannot tell that it was done.", id)
	}
}

func checkNotRedone(step *labtest.Step, b *sim.Bank, why string, batchErr error) {
	switch entry := b.Entry(period, 1); {
	case entry.Repeats > 0:
		step.Failf("Account 1 %s, and its workflow ran again.\n\nThe key stopped a second payment, but the customer gets a "+
			"second statement. The default WorkflowIDReusePolicy allows any ID whose workflow has ended.", why)
	case entry.Recorded || (entry.Credits > 0 && batchErr != nil):
		step.Failf("Account 1 %s, and the batch treated \"already started\" as a failure.\n\nThe error holds a "+
			"*temporal.ChildWorkflowExecutionAlreadyStartedError. If that workflow has completed, all is well.", why)
	}
	step.Must(batchErr)
}

// checkStillRunning has a batch meet an account that is still being worked on, and then fails.
func checkStillRunning(step *labtest.Step, server *labtest.Server, b *sim.Bank) {
	input := batchOf(b, 0)
	input.Period = "2027-02"
	b.Hold(0)
	server.Start(children.InterestAccrualBatch, input)
	server.Await("a batch to reach the held account", func() bool { return len(b.InFlight()) > 0 })
	late := server.Start(children.InterestAccrualBatch, input)
	server.Await("another batch to be refused its ID", func() bool {
		return history.Count(late.Histories()...).ByType[enumspb.EVENT_TYPE_START_CHILD_WORKFLOW_EXECUTION_FAILED] > 0
	})
	b.Reject(0)
	b.Release(0)

	var result bank.Result
	if err := late.Wait(&result); err == nil && result.Failed != 1 {
		step.Failf("A batch reached an account whose workflow was still running, and reported success. That workflow then " +
			"failed, and the account was never paid.\n\n\"Already started\" does not mean completed. Ask HasCompleted.")
	}
}

// checkNoAnswer has a batch meet an ID that is taken, while HasCompleted fails.
func checkNoAnswer(step *labtest.Step, server *labtest.Server, b *sim.Bank) {
	input := batchOf(b, 1)
	input.Period = "2027-03"
	b.Hold(1)
	server.Start(children.InterestAccrualBatch, input)
	server.Await("a batch to reach the held account", func() bool { return slices.Contains(b.InFlight(), 1) })
	step.BeforeActivity(func(context.Context, labtest.ActivityRun) error {
		return temporal.NewNonRetryableApplicationError("no attempt is left", "OutOfAttempts", nil)
	})
	asked := step.Runs("HasCompleted")
	late := server.Start(children.InterestAccrualBatch, input)
	server.Await("another batch to ask HasCompleted", func() bool { return step.Runs("HasCompleted") > asked })
	server.Await("that batch to learn of the error", func() bool {
		events := late.Histories()[0].Events
		failed := slices.IndexFunc(events, func(e *historypb.HistoryEvent) bool { return e.GetActivityTaskFailedEventAttributes() != nil })
		return failed >= 0 && slices.ContainsFunc(events[failed:], func(e *historypb.HistoryEvent) bool { return e.GetWorkflowTaskCompletedEventAttributes() != nil })
	})
	if len(late.Histories()[0].OfType(enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED)) > 0 {
		step.Failf("HasCompleted failed, and the batch reported success. The account's workflow was still running.\n\n" +
			"An error is no answer. Count an account as AlreadyCredited only if HasCompleted says true.")
	}
}
