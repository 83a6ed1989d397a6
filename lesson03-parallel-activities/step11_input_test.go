package parallel_test

// Lesson 2 had workflow IDs to stop an account from running twice. An activity's ID
// is unique only while it is pending. The idempotency key keeps the money right, but
// the bank acknowledges both credits, and the result would count both. The result
// can also be wrong the other way: an attempt that failed may have paid.

import (
	"fmt"
	"strings"
	"testing"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func TestStep11_AnAccountListedTwiceCountsOnce(t *testing.T) {
	labtest.InMemory(t, "count each account once, and correctly", "workflow.go, activities.go", func(step *labtest.Step) {
		// Some repeats are in the same run as the first mention, and some in a later one.
		b := step.NewBank(sim.Config{Accounts: 6})
		b.Reject(4, 1)
		input := parallel.BatchInput{Period: period, AccountsPerRun: 3}
		for i, n := range []int{4, 0, 0, 2, 1, 3, 5, 4, 2} {
			account := b.Account(n)
			account.AccountGroupID = fmt.Sprint("group-", i) // it is the ID that makes an account the same
			input.Accounts = append(input.Accounts, account)
		}
		chain := runBatch(step, b, input, nil)
		step.Must(chain.Err)
		if total := chain.Result.Total(); total > b.Accounts {
			step.Failf("A list of %d entries named %d accounts, and the result counts %d.\n\nIt reports interest that "+
				"was never paid. Drop repeated IDs from the whole list before any account starts: a later run "+
				"cannot know what an earlier one saw. Compare the IDs alone, since a repeat may differ in its other fields.", len(input.Accounts), b.Accounts, total)
		}
		step.CheckLedger(b, period, chain.Result)
		checkFailureOrder(step, chain.Result, 4, 1)

		meet(step, step.NewBank(sim.Config{Accounts: 12}), 3, bank.Limits{}, sim.PaidThenFrozen).
			MustFinish("A rejection says nothing about an earlier attempt. Before you record a failure, ask the bank.")
		meet(step, step.NewBank(sim.Config{Accounts: 12}), 3, bank.Limits{}, sim.CannotSay).
			MustFinish("If the bank cannot say whether it paid, the outcome is Unknown. The workflow must learn that too.")

		for field, bad := range map[string]parallel.BatchInput{
			"Period":         {Accounts: b.All(), Period: "2027-1"},
			"Concurrency":    {Accounts: b.All(), Period: period, Concurrency: -1},
			"AccountsPerRun": {Accounts: b.All(), Period: period, AccountsPerRun: -1},
		} {
			calls := b.Calls()
			if err := runBatch(step, b, bad, nil).Err; err == nil || !strings.Contains(err.Error(), field) || b.Calls() > calls {
				step.Failf("A batch with a bad %s was not refused with an error that names it.\n\nCheck it in "+
					"input.go, before any work. No number may be negative. The period is in every idempotency key, so it must pass "+
					"bank.CheckPeriod, which refuses 2027-1.", field)
			}
		}
	})
}
