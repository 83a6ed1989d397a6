package parallel_test

// ExecuteActivity only asks for an activity, and returns a Future. It is Get that
// waits. So a workflow needs no goroutine to work in parallel: it asks for all,
// then waits for each. Here the bank holds every account until all have started.

import (
	"slices"
	"testing"
	"time"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep02_AccountsAreInFlightTogether(t *testing.T) {
	labtest.InMemory(t, "fan out, then fan in", "workflow.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 10})
		b.HoldAll()
		chain := runBatch(step, b, batchOf(b), after(time.Second, func() {
			if inFlight := len(b.InFlight()); inFlight > 1 && inFlight < b.Accounts {
				step.Failf("The workflow is waiting, and has started only %d of %d accounts.\n\nStart every one. Accounts "+
					"may share a user or a group, so only the ID says whether two are the same.", inFlight, b.Accounts)
			} else if inFlight < b.Accounts {
				step.Failf("The workflow is waiting, with %d of %d accounts in flight.\n\nA Get inside the loop that "+
					"starts the activities runs them one at a time: 1,000 accounts then take 15 minutes. Start "+
					"them all, and wait in a second loop.", inFlight, b.Accounts)
			}
			b.ReleaseAll()
		}))
		step.Must(chain.Err)
		if b.Settled() == 0 {
			step.Failf("The workflow returned before any account was credited.\n\nA workflow that ends abandons " +
				"its pending activities. Call Get on every future.")
		}
		step.CheckLedger(b, period, chain.Result)

		commands := step.Commands()
		regular := slices.DeleteFunc(step.Commands(activityName), func(c labtest.Command) bool { return c.Activity == nil })
		if len(commands) != b.Accounts || len(regular) != b.Accounts {
			step.Failf("For %d accounts the workflow asked for %d things, of which %d ran %s as a regular activity.\n\n"+
				"Each account needs exactly one. That is what gives it its own retries, and its own line in the Web UI.",
				b.Accounts, len(commands), len(regular), activityName)
		}
	})
}
