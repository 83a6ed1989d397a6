package children_test

// The server ends a workflow whose history reaches 51,200 events, and a long one
// is slow to replay well before that. Continue-as-new starts a fresh run under the
// same ID. That run knows only its input, so the input carries all that matters.

import (
	"slices"
	"testing"

	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep08_ItContinuesAsNewWithTheTotals(t *testing.T) {
	labtest.InMemory(t, "continue as new", "workflow.go", func(step *labtest.Step) {
		for _, c := range []struct {
			accounts, limit int
			suggested       bool
			want            []int // the accounts in each run's input
			why             string
		}{
			{9, 2, false, []int{9, 7, 5, 3, 1}, "Each run takes as many accounts as the limit says. Pass on the limit, and only " +
				"the accounts that are left. The new run's input is written into two histories."},
			{4, 2, false, []int{4, 2}, "When no account is left, return the result. An empty run is wasted."},
			{5, 0, false, []int{5}, "A limit of 0 means a default of some hundreds. Every new run writes the list again."},
			{3, 100, true, []int{3, 2, 1}, "The server suggested a new run the whole time, as it does when a history " +
				"grows large. Ask workflow.GetInfo(ctx).GetContinueAsNewSuggested() after each account."},
		} {
			b := step.NewBank(sim.Config{Accounts: c.accounts})
			b.Reject(1, c.accounts-1)
			input := batchOf(b)
			input.ItemsPerExecutionLimit = c.limit

			chain := labtest.RunChain(step, sim.World{Bank: b}, children.InterestAccrualBatch, input,
				func(_ int, env *testsuite.TestWorkflowEnvironment) { env.SetContinueAsNewSuggested(c.suggested) })
			step.Must(chain.Err)

			var got []int
			for _, input := range chain.Inputs {
				got = append(got, len(input.Accounts))
			}
			if !slices.Equal(got, c.want) {
				step.Failf("With %d accounts and a limit of %d, the runs were given %v accounts. They should be given %v.\n\n%s",
					c.accounts, c.limit, got, c.want, c.why)
			}
			if counted := chain.Result.Total(); len(got) > 1 && counted < c.accounts {
				step.Failf("After %d runs the result counts %d of %d accounts.\n\nOnly the last run returns a result. "+
					"Carry the totals in an exported field of the input, and start each run from them.", len(got), counted, c.accounts)
			}
			step.CheckLedger(b, period, chain.Result)
		}
	})
}
