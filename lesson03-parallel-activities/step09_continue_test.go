package parallel_test

// A window limits what is pending, but the history still grows, and the server
// ends a workflow at 51,200 events. Continue-as-new starts a fresh history, which
// knows only its input: no variable and no pending activity comes along.

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func TestStep09_ARunDrainsAndContinuesAsNew(t *testing.T) {
	labtest.InMemory(t, "wait, then continue as new", "workflow.go", func(step *labtest.Step) {
		// accountsByRun runs 12 accounts of a second each, 3 at a time, and returns
		// how many were in the input of each run.
		accountsByRun := func(perRun int, prepare func(int, *testsuite.TestWorkflowEnvironment)) (sizes []int) {
			b := step.NewBank(sim.Config{Accounts: 12, Latency: time.Second})
			b.Reject(1, 10)
			input := parallel.BatchInput{Period: period, Accounts: b.All(), Concurrency: 3, AccountsPerRun: perRun}
			before := len(step.Commands())
			chain := runBatch(step, b, input, func(run int, env *testsuite.TestWorkflowEnvironment) {
				if len(step.Commands())-before > b.Settled() {
					step.Failf("A run continued as new with more accounts started than finished.\n\nA pending activity " +
						"ends with its run: it is not retried, and nobody hears its result. Wait for every future " +
						"first, and pass on only the accounts that were not started.")
				}
				if prepare != nil {
					prepare(run, env)
				}
			})
			checkDone(step, b, chain)
			checkFailureOrder(step, chain.Result, 1, 10)
			if b.Peak() > input.Concurrency {
				step.Failf("A later run had %d accounts in flight, not 3.\n\nPass on Concurrency too.", b.Peak())
			}
			for _, input := range chain.Inputs {
				sizes = append(sizes, len(input.Accounts))
			}
			return sizes
		}

		const wrongSizes = "With AccountsPerRun at %d, the runs got the wrong numbers of accounts. Each takes that " +
			"many and passes on the rest, with the same limit. With none left, it returns. The length of Accounts in each run's input:"
		require.Equal(step, []int{12, 7, 2}, accountsByRun(5, nil), wrongSizes, 5)
		require.Equal(step, []int{12, 10, 8, 6, 4, 2}, accountsByRun(2, nil), wrongSizes, 2)
		require.Equal(step, []int{12, 8, 4}, accountsByRun(4, nil), wrongSizes, 4)
		require.Equal(step, []int{12}, accountsByRun(0, nil), "An AccountsPerRun of 0 means 1,000, so 12 accounts need one run.")

		// testsuite has no history, so the step makes the server's suggestion itself.
		sizes := accountsByRun(100, func(run int, env *testsuite.TestWorkflowEnvironment) {
			after(1500*time.Millisecond, func() { env.SetContinueAsNewSuggested(true) })(run, env)
		})
		if len(sizes) == 1 {
			step.Failf("The server suggested continue-as-new in the middle of a run, and the run went on to the end.\n\n" +
				"Only the server knows how large the history is. Ask GetContinueAsNewSuggested before each account.")
		}
		// Even if it is suggested from every run's start, the batch must get to its end.
		accountsByRun(100, func(_ int, env *testsuite.TestWorkflowEnvironment) { env.SetContinueAsNewSuggested(true) })

		large := step.NewBank(sim.Config{Accounts: 1001})
		if len(runBatch(step, large, parallel.BatchInput{Period: period, Accounts: large.All()}, nil).Inputs) == 1 {
			step.Failf("With an AccountsPerRun of 0, one run took 1,001 accounts.\n\n0 means 1,000. The server's " +
				"suggestion is a last defence, and comes only once the history is already slow to replay.")
		}

		empty := step.NewBank(sim.Config{})
		checkDone(step, empty, runBatch(step, empty, batchOf(empty), nil))
	})
}
