package labtest

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"temporallab/lab/sim"
)

// CheckRecovery requires that an outage leaves no trace: afterwards the batch is as quick as before.
func (d Drill) CheckRecovery(atOnce int) {
	const outage = 20 * time.Minute
	given, config := settings{Concurrency: atOnce, Children: atOnce, ChunkSize: 5 * atOnce}, sim.Config{Accounts: 6 * atOnce, Latency: time.Second}
	const backoff = "The wait between attempts has grown during the outage, and a dead worker cannot ask for a shorter one. Set a MaximumInterval."
	d.meet(d.step.NewBank(config), given, sim.OutageOf(outage), sim.Kill).MustFinish(backoff).MustNotPauseOver(2*time.Minute+5*time.Second, backoff)

	// The bank comes back slowly, so that accounts are left when every backoff has ended.
	b, recovered := d.step.NewBank(config), time.Now().Add(outage/4+2*time.Minute)
	var busiest atomic.Int64
	b.Intercept(func(_ context.Context, call sim.Call) error {
		if left := time.Until(recovered); left > 0 && left < 2*time.Minute && call.Method != "ListAccounts" {
			<-time.After(min(left, 45*time.Second))
		}
		return nil
	})
	b.Observe(func(sim.Call) {
		if b.Settled() > b.Accounts/2 {
			busiest.Store(max(busiest.Load(), int64(len(b.InFlight())), 1))
		}
	})
	o := d.meet(b, given, sim.OutageOf(outage/4)).MustFinish("An outage is temporary.")
	if int(busiest.Load()) < (atOnce+1)/2 {
		o.failf("When a call works again, the outage is over. Forget it, and go back to full speed.",
			"Long after the outage, your batch worked on only %d accounts at once, and the input allows %d.", busiest.Load(), atOnce)
	}
}

// CheckOutageAtAnyCall lets an outage begin at each of the first calls of a method.
func (d Drill) CheckOutageAtAnyCall(method string, atOnce int) {
	for _, at := range []int32{2, 3, 5} {
		b := d.newBank(12)
		var calls atomic.Int32
		b.Observe(func(call sim.Call) {
			if call.Method == method && calls.Add(1) == at {
				b.DownFor(5 * time.Minute)
			}
		})
		d.meet(b, settings{Concurrency: atOnce, Children: atOnce, ChunksPerRun: 5},
			sim.Own(fmt.Sprintf("The bank is down for 5 minutes, from call number %d of %s.", at, method))).
			MustFinish("An outage can begin at any moment. Only the Deadline may end the batch.")
	}
}

// checkEveryHang requires that every kind of call gets the input's CallTimeout, and not the default.
func (d Drill) checkEveryHang() {
	const story = "The first call of each method for each account never answers. The input's CallTimeout is 5 seconds."
	b := d.newBank(5, 1)
	b.FreezeAfterPaying(sim.ReplyLost, 2)
	b.InterceptFirst(func(ctx context.Context, call sim.Call) error {
		select {
		case <-ctx.Done():
		case <-time.After(30 * time.Second):
			d.step.fail(fmt.Sprintf("%s\n\nAfter 30 seconds, your batch still waits for %s.\n\nPass the input's Limits to every "+
				"activity, and use them for every call.", story, call.Method))
		}
		return ctx.Err()
	})
	d.meet(b, settings{CallTimeout: 5 * time.Second}, sim.Own(story)).MustFinish("A call that times out must be tried again.")
}

// CheckFailingTogether requires that a batch fails, with its first error, while other work is running.
func (d Drill) CheckFailingTogether(atOnce int) {
	const first = "Keep the first error. The work that ends after it must not overwrite it."
	given := settings{Concurrency: atOnce, Children: atOnce, ChunksPerRun: 3, Deadline: 10 * time.Minute}
	b := d.newBank(18)
	b.When(4, func() { b.SetDown(true, "Credit", "LoadProfile") })
	d.meet(b, given, sim.Own("The bank goes down after 4 accounts, and stays down. The input's Deadline is 10 minutes.")).
		MustFail("credited", first).MustNotTakeOver(25*time.Minute, first)
	d.meet(d.newBank(18), given, sim.Bug).MustFail("cannot parse", first)
}

// watchSilence returns a function that gives the longest time between two calls to the bank.
func watchSilence(b *sim.Bank) func() time.Duration {
	var mu sync.Mutex
	var longest time.Duration
	last := time.Now()
	b.Observe(func(sim.Call) {
		mu.Lock()
		defer mu.Unlock()
		longest, last = max(longest, time.Since(last)), time.Now()
	})
	return func() time.Duration {
		mu.Lock()
		defer mu.Unlock()
		return longest
	}
}
