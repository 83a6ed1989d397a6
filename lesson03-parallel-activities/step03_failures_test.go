package parallel_test

// A future knows nothing of its account, and activities end in any order. Only
// its place in a slice ties it to the input. Here most accounts are rejected,
// each after a different time, and the input is not in order of ID.

import (
	"slices"
	"strings"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep03_EachFailureIsReportedAgainstItsAccount(t *testing.T) {
	labtest.InMemory(t, "report each rejected account", "workflow.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 30, Latency: 100 * time.Millisecond, Spread: true})
		input := batchOf(b)
		slices.Reverse(input.Accounts)
		var rejected []int
		for i, account := range input.Accounts {
			if i%5 != 0 {
				rejected = append(rejected, sim.Number(account.ID))
			}
		}
		b.Reject(rejected...)

		chain := runBatch(step, b, input, nil)
		if chain.Err != nil && strings.Contains(chain.Err.Error(), bank.ErrRejected.Error()) {
			step.Failf("One rejected account failed the whole batch.\n\nThe accounts still pending are abandoned, " +
				"and nobody learns which were paid. Count a rejection and go on. Recognise it by the ApplicationError's " +
				"Type: errors.Is cannot find bank.ErrRejected in a workflow.")
		}
		checkDone(step, b, chain)
		checkFailureOrder(step, chain.Result, rejected[:bank.MaxNamedFailures]...)

		for _, failure := range chain.Result.Failures {
			if !strings.Contains(failure.Reason, failure.AccountID+" is frozen") {
				step.Failf("The Reason for %s does not hold what the bank said of it:\n\n%s\n\nWhoever investigates it "+
					"needs those words. Make them the ApplicationError's message, and read them back with its "+
					"Message method.", failure.AccountID, failure.Reason)
			}
		}
	})
}
