package pool_test

// No worker option reaches inside an activity, so the pool is the only thing
// between the bank and every account at once. The bank holds its calls here, and
// synctest.Wait returns when every goroutine is blocked: an exact count.

import (
	"runtime"
	"testing"
	"testing/synctest"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

func TestStep03_ThePeakInFlightIsTheLimit(t *testing.T) {
	labtest.InMemory(t, "work on many at once, up to a limit", "pool.go, checkpoint.go", func(step *labtest.Step) {
		for _, c := range []struct{ concurrency, limit int }{{10, 10}, {1, 1}, {0, pool.DefaultConcurrency}} {
			b := step.NewBank(sim.Config{Accounts: 2000})
			b.HoldAll()
			goroutinesBefore := runtime.NumGoroutine()

			attempt := startBatch(step, b, c.concurrency)

			inFlight := b.InFlight()
			if len(inFlight) != c.limit {
				step.Failf("With Concurrency %d, the pool has %d in flight, and should have %d.\n\nFewer makes the batch "+
					"slow, and more floods the bank. A Concurrency of 0 means DefaultConcurrency.", c.concurrency, len(inFlight), c.limit)
			}
			if goroutines := runtime.NumGoroutine() - goroutinesBefore; goroutines > b.Accounts/2 {
				step.Failf("Only %d accounts are in flight, but there are about %d goroutines: one for each account, waiting."+
					"\n\nMemory then grows with the batch. Take the slot first, and start the goroutine after.", c.limit, goroutines/100*100)
			}

			b.Release(inFlight[0])
			synctest.Wait()
			if now := len(b.InFlight()); now != c.limit {
				step.Failf("One account finished, and no other took its place: %d are in flight, not %d.\n\n"+
					"A pool that works in fixed groups goes at the pace of each group's slowest account.", now, c.limit)
			}

			b.ReleaseAll()
			finish(step, b, attempt)
			if b.Peak() != c.limit {
				step.Failf("With a limit of %d, the bank saw %d accounts in flight at once.", c.limit, b.Peak())
			}
			step.CheckNoLeaks()
		}
	})
}
