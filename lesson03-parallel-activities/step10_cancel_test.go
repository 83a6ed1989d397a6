package parallel_test

// Cancelling is a request. It drops the activities that are still queued, but one
// that is running by default hears of it only through a heartbeat, so these keep running.
// testsuite ends them at once, which is why this step needs a real server.

import (
	"testing"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func TestStep10_CancellingStartsNothingMore(t *testing.T) {
	labtest.OnServer(t, "stop when cancelled", "workflow.go", func(step *labtest.Step, server *labtest.Server) {
		const window = 3
		b := step.NewBank(sim.Config{Accounts: 10})
		server.StartWorker(sim.World{Bank: b})

		for _, c := range []struct {
			moment, period string
			perRun         int
		}{
			{"in the middle of a run", "2027-01", 100},
			{"on the last accounts of a run", "2027-02", window},
		} {
			b.HoldAll()
			before := len(step.Commands())
			run := server.Start(parallel.InterestAccrualBatchParallelActivities,
				parallel.BatchInput{Period: c.period, Accounts: b.All(), Concurrency: window, AccountsPerRun: c.perRun})
			awaitInFlight(server, b, window)
			step.Must(server.Client.CancelWorkflow(server.Context, run.ID, ""))
			awaitReaction(server, run, "the cancellation", 1, enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_CANCEL_REQUESTED)

			b.ReleaseAll()
			err := run.Wait(nil)
			runs := run.Histories()
			switch started := len(step.Commands()) - before; {
			case len(runs) > 1:
				step.Failf("Cancelled %s, the batch continued as new.\n\nThe request was made to the old run, so the "+
					"new one goes on paying. Every activity may have succeeded: check ctx.Err() after the wait.", c.moment)
			case len(runs[0].OfType(enumspb.EVENT_TYPE_ACTIVITY_TASK_COMPLETED)) < window:
				step.Failf("Cancelled %s, the batch closed with accounts still in flight.\n\nThey are credited after "+
					"the operator was told that it had stopped, and the history does not show it. Set "+
					"WaitForCancellation, and wait for every future.", c.moment)
			case started > window:
				step.Failf("Cancelled %s, the workflow asked for %d more activities.\n\nCheck ctx.Err() before each "+
					"account, and after the wait for room in the window.", c.moment, started-window)
			case !temporal.IsCanceledError(err):
				step.Failf("Cancelled %s, the batch did not end as Canceled.\n\nCompleted would hide the accounts that "+
					"are unpaid, and Failed would wake somebody up. Return ctx.Err().", c.moment)
			}
			step.Logf("Cancelled %s, it finished the %d accounts in flight and started no other.", c.moment, b.Audit(c.period).Credited)
		}

		// An account in flight may also fail after the request, even the batch's last. That is still a cancellation.
		b.HoldAll()
		run := server.Start(parallel.InterestAccrualBatchParallelActivities,
			parallel.BatchInput{Period: "2027-03", Accounts: b.All()[:window], Concurrency: window})
		awaitInFlight(server, b, window)
		step.Must(server.Client.CancelWorkflow(server.Context, run.ID, ""))
		awaitReaction(server, run, "the cancellation", 1, enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_CANCEL_REQUESTED)
		b.SetDown(true)
		b.ReleaseAll()
		if !temporal.IsCanceledError(run.Wait(nil)) {
			step.Failf("An account timed out after the batch was cancelled, and the batch ended as Failed.\n\n" +
				"Somebody would be woken up for a stop that they asked for. Check ctx.Err() before any other error.")
		}
	})
}
