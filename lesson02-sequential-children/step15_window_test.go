package children_test

// ExecuteChildWorkflow does not block, so a parent can keep a window of children
// at work. Workflow goroutines take turns and need no locks. A child that waits
// for a person puts no load on the bank, so it should hold no place in the window.

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep15_SeveralChildrenRunAtOnce(t *testing.T) {
	labtest.InMemory(t, "run several children at once", "window.go, workflow.go, account.go", func(step *labtest.Step) {
		keepsTheWindowFull(step)
		if b := step.NewBank(sim.Config{Accounts: 1}); runBatch(step, b, withWindow(step, batchOf(b), -1)).Err == nil {
			step.Failf("A batch with -1 Children was not refused.\n\nCheck the input before any work begins.")
		}
		newBank := func() *sim.Bank { return step.NewBank(sim.Config{Accounts: 8}) }
		othersDoNotWait(step, newBank(), 0, 0)
		othersDoNotWait(step, newBank(), 2, 1, 2, 3) // more of them than fit into one run
		failsOnce := newBank()
		failsOnce.Fail(5, 5, 6, 7) // their children fail, so they come after account 0's second turn
		othersDoNotWait(step, failsOnce, 2, 0)

		meetWith := func(size int, b *sim.Bank, incidents ...sim.Incident) labtest.Outcome {
			input := func() children.BatchInput { return withWindow(step, batchOf(b), size) }
			return labtest.Meet(step, b, children.InterestAccrualBatch, input, incidents...)
		}
		const alone = "A busy bank refuses some calls and answers others. Try an account alone before you decide that it is stuck."
		outcome := meetWith(8, busyBank(step), sim.Own("Three large accounts time out while the bank is busy with any other. Alone, each works.")).
			MustFinish(alone)
		if outcome.Result.Failed > 0 {
			step.Failf("Three large accounts time out while the bank is busy, and your batch recorded %d of them as failed.\n\n%s", outcome.Result.Failed, alone)
		}

		drill(step).CheckAnySize(6)
		drill(step).CheckCancelling(2)
		drill(step).CheckRecovery(4)
		drill(step).CheckFailingTogether(4)
		labtest.Seeds(4, func(random *rand.Rand) {
			b := step.NewBank(sim.Config{Accounts: 8 + random.IntN(6), Seed: random.Uint64(), Latency: time.Second, Spread: true, FailRate: 0.1})
			meetWith(2+random.IntN(8), b, sim.Reach{}.Mixture(random)...).
				MustFinish("These incidents were chosen at random, for a batch with several children at work.")
		})
	})
}

func withWindow(step *labtest.Step, input children.BatchInput, size int) children.BatchInput {
	return labtest.With(step, input, struct{ Children int }{size})
}

// busyBank fails accounts 5 to 7 if it has had a call for another account in the last 10 seconds.
func busyBank(step *labtest.Step) *sim.Bank {
	b := step.NewBank(sim.Config{Accounts: 8, Latency: time.Second})
	var mu sync.Mutex
	lastCall := map[int]time.Time{}
	b.Observe(func(call sim.Call) {
		mu.Lock()
		defer mu.Unlock()
		lastCall[call.Account] = time.Now()
		for other, at := range lastCall {
			if call.Method == "LoadProfile" && call.Account >= 5 && other != call.Account && time.Since(at) < 10*time.Second {
				b.Fail(1, call.Account)
				return
			}
		}
	})
	return b
}

func keepsTheWindowFull(step *labtest.Step) {
	const size = 4
	b := step.NewBank(sim.Config{Accounts: 16, Latency: time.Second})
	b.Hold(0)
	var settled atomic.Int64
	time.AfterFunc(30*time.Second, func() {
		settled.Store(int64(b.Settled()))
		b.Release(0)
	})
	input := withWindow(step, batchOf(b), size)
	input.ItemsPerExecutionLimit = 12

	chain := runBatch(step, b, input)
	step.Must(chain.Err)

	switch {
	case b.Peak() != size:
		step.Failf("The input's Children is %d, and the bank was working on at most %d at once.\n\n"+
			"Add the field to BatchInput, and keep exactly that many children at work.", size, b.Peak())
	case settled.Load() < 11:
		step.Failf("Account 0 was slow. Meanwhile only %d of the 11 others in its run were finished.\n\n"+
			"Start the next child as soon as any one ends. A group waits for its slowest.", settled.Load())
	}
	step.CheckLedger(b, period, chain.Result)
}

// othersDoNotWait runs the accounts one at a time and limit to a run. Some need an approval, which comes after an hour.
func othersDoNotWait(step *labtest.Step, b *sim.Bank, limit int, waiting ...int) {
	for _, n := range waiting {
		b.RequireApproval(n)
	}
	input := batchOf(b)
	input.ItemsPerExecutionLimit = limit

	chain := labtest.RunChain(step, sim.World{Bank: b}, children.InterestAccrualBatch, input,
		func(_ int, env *testsuite.TestWorkflowEnvironment) {
			env.RegisterDelayedCallback(func() {
				if others := b.Accounts - len(waiting); b.Settled() < others {
					step.Failf("With ItemsPerExecutionLimit %d, %s waited for approval. After an hour only %d of the other %d were paid.\n\n"+
						"A child that waits must give up its place. It must not keep its run from ending either: "+
						"cancel it, and put its account at the end of the list. Accounts that fail may come after it again.", limit, sim.Accounts(waiting), b.Settled(), others)
				}
				for _, n := range waiting {
					// Only the children of this run can be reached.
					_ = env.SignalWorkflowByID(children.AccountWorkflowID(account(n)), children.ApprovalSignal, children.Approval{Approved: true})
				}
			}, time.Hour)
		})
	step.Must(chain.Err)
	if chain.Result.Failed > 0 {
		step.Failf("An account that was waiting for approval when its run ended is counted as failed.\n\n" +
			"The batch cancelled that child itself. Start it again in a later run.")
	}
	step.CheckLedger(b, period, chain.Result)
}
