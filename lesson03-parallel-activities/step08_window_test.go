package parallel_test

// The server lets a workflow have 2,000 activities pending, running or queued. Ask
// for more and the workflow task fails, is retried, and asks again, for ever.
// testsuite has no such limit, so this step holds the accounts and counts.

import (
	"context"
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep08_AWindowSlidesOverTheAccounts(t *testing.T) {
	labtest.InMemory(t, "slide a window", "workflow.go", func(step *labtest.Step) {
		checkUnderServerLimit(step, 5000)
		checkUnderServerLimit(step, 0) // the default

		// Account 0 is slow. The other two places in the window have time for all the rest.
		b := step.NewBank(sim.Config{Accounts: 12, Latency: time.Second})
		b.Hold(0)
		b.Reject(0, 2, 7)
		input := batchOf(b)
		input.Concurrency = 3
		var doneMeanwhile int
		chain := runBatch(step, b, input, after(30*time.Second, func() {
			doneMeanwhile = b.Settled()
			b.ReleaseAll()
		}))
		if b.Peak() != input.Concurrency {
			step.Failf("With a Concurrency of %d, the most accounts in flight together was %d.\n\nThe window must "+
				"fill, and never overflow.", input.Concurrency, b.Peak())
		}
		if doneMeanwhile < b.Accounts-1 {
			step.Failf("While account 0 was slow, only %d of the other 11 were done.\n\nStart the next as soon as "+
				"any one ends. Either a rejection (accounts 2 and 7) stopped the window, or it waits for a fixed group "+
				"or for its oldest future, and so goes at the pace of the slowest account.", doneMeanwhile)
		}
		checkDone(step, b, chain)
		checkFailureOrder(step, chain.Result, 0, 2, 7)

		b = step.NewBank(sim.Config{Accounts: 30})
		b.SetDown(true)
		input.Accounts, input.AccountsPerRun = b.All(), 100
		before := len(step.Commands())
		checkOutageFailed(step, b, runBatch(step, b, input, nil).Err, "The whole bank was down")
		if started := len(step.Commands()) - before; started > 2*input.Concurrency {
			step.Failf("The bank was down, and the window of %d still moved over %d accounts.\n\nEach makes 3 attempts at "+
				"a bank that is trying to recover, and the alert waits for the last. Start no more after an error "+
				"that is not a rejection.", input.Concurrency, started)
		}
	})
}

func checkUnderServerLimit(step *labtest.Step, concurrency int) {
	// No activity gets going, and a timeout ends the run: only its first moves matter here.
	counted := make(chan struct{})
	defer close(counted)
	step.BeforeActivity(func(context.Context, labtest.ActivityRun) error {
		<-counted
		return temporal.NewNonRetryableApplicationError("the run is over", "Counted", nil)
	})
	defer step.BeforeActivity(nil)

	const serverLimit = 2000
	b := step.NewBank(sim.Config{Accounts: serverLimit + 1})
	input := batchOf(b)
	input.Concurrency = concurrency
	before := len(step.Commands())
	runBatch(step, b, input, func(_ int, env *testsuite.TestWorkflowEnvironment) { env.SetWorkflowRunTimeout(time.Second) })

	switch pending := len(step.Commands()) - before; {
	case pending >= serverLimit:
		step.Failf("With 2,001 accounts and a Concurrency of %d, the workflow has %d activities pending.\n\nPast "+
			"2,000 a real server fails the workflow task with PendingActivitiesLimitExceeded, again and "+
			"again. The batch shows as Running, and pays nobody. Stay well under that, whatever the input says.",
			concurrency, pending)
	case pending < 2:
		step.Failf("With a Concurrency of %d, the workflow ran no two accounts together.\n\nUse 100 if it is 0, and "+
			"1,000 if it is more than that.", concurrency)
	}
}
