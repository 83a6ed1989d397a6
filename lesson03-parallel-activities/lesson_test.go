package parallel_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func TestMain(m *testing.M) {
	labtest.Main(m, labtest.Lesson{
		TaskQueue:     parallel.TaskQueue,
		WorkerOptions: parallel.WorkerOptions,
		Register:      func(r worker.Registry, world sim.World) { parallel.Register(r, world.Bank) },
	})
}

const (
	period       = "2027-01"
	activityName = "ProcessAccountInterest"
)

// batchOf is a batch of all the bank's accounts, with room for all of them in
// the window and in one run.
func batchOf(b *sim.Bank) parallel.BatchInput {
	return parallel.BatchInput{Period: period, Accounts: b.All(), Concurrency: b.Accounts, AccountsPerRun: 2 * b.Accounts}
}

// runBatch runs a batch in memory to its end. prepare, if it is not nil, may
// adjust the environment of each run first.
func runBatch(
	step *labtest.Step, b *sim.Bank, input parallel.BatchInput, prepare func(run int, env *testsuite.TestWorkflowEnvironment),
) labtest.Chain[parallel.BatchInput] {
	return labtest.RunChain(step, sim.World{Bank: b}, parallel.InterestAccrualBatchParallelActivities, input, prepare)
}

// after is a prepare that calls f when the first run has lasted d of simulated time.
func after(d time.Duration, f func()) func(int, *testsuite.TestWorkflowEnvironment) {
	return func(run int, env *testsuite.TestWorkflowEnvironment) {
		if run == 0 {
			env.RegisterDelayedCallback(f, d)
		}
	}
}

// checkDone ends the step unless the batch succeeded, and the ledger agrees with it.
func checkDone(step *labtest.Step, b *sim.Bank, chain labtest.Chain[parallel.BatchInput]) {
	step.Must(chain.Err)
	step.CheckLedger(b, period, chain.Result)
}

// checkFailureOrder ends the step unless the result names these accounts, in this order.
func checkFailureOrder(step *labtest.Step, result bank.Result, want ...int) {
	var got []int
	for _, failure := range result.Failures {
		got = append(got, sim.Number(failure.AccountID))
	}
	if !slices.Equal(got, want) {
		step.Failf("The result does not name its failures in input order:\n\n  got   %v\n  want  %v\n\n"+
			"Activities end in any order, and a map has none. Count them by their place in the input, or the "+
			"same batch gives a different report each time.", got, want)
	}
}

// awaitReaction returns when the first run's history holds n events of these
// types, and a workflow task has dealt with them.
func awaitReaction(server *labtest.Server, run *labtest.Run, what string, n int, types ...enumspb.EventType) {
	server.Await("the workflow to learn of "+what, func() bool {
		seen := 0
		for _, event := range run.Histories()[0].GetEvents() {
			if slices.Contains(types, event.GetEventType()) {
				seen++
			}
			if seen >= n && event.GetEventType() == enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED {
				return true
			}
		}
		return false
	})
}

// awaitInFlight returns when the bank is working on n accounts or more.
func awaitInFlight(server *labtest.Server, b *sim.Bank, n int) {
	server.Await(fmt.Sprint(n, " accounts to be in flight"), func() bool { return len(b.InFlight()) >= n })
}

// meet runs a batch in simulated time while incidents happen to it.
func meet(step *labtest.Step, b *sim.Bank, concurrency int, limits bank.Limits, incidents ...sim.Incident) labtest.Outcome {
	input := func() parallel.BatchInput {
		return labtest.With(step, parallel.BatchInput{Period: period, Accounts: b.All(), Concurrency: concurrency}, limits)
	}
	return labtest.Meet(step, b, parallel.InterestAccrualBatchParallelActivities, input, incidents...)
}

// drill holds the incidents that all four batches share.
func drill(step *labtest.Step) labtest.Drill {
	return labtest.NewDrill(step, parallel.InterestAccrualBatchParallelActivities)
}
