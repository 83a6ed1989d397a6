package pool_test

// A heartbeat says "still alive", and can carry details. It must follow the
// clock and not the work: when the bank is slow no account finishes, and that is
// no reason for the server to treat the worker as dead.

import (
	"testing"
	"time"

	"go.uber.org/goleak"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
)

func TestStep04_HeartbeatsFollowTheClock(t *testing.T) {
	labtest.InMemory(t, "send heartbeats on a timer", "heartbeat.go, pool.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 50})
		b.HoldAll()
		goroutinesBefore := goleak.IgnoreCurrent()
		previous := time.Now()
		attempt := startBatch(step, b, 10)

		step.Advance(50 * time.Second)

		early := attempt.Heartbeats()
		for _, heartbeat := range append(early, labtest.Heartbeat{At: time.Now()}) {
			if silence := heartbeat.At.Sub(previous); silence > time.Second {
				step.Failf("Every account was slow, and the activity recorded no heartbeat for %v.\n\nAfter its HeartbeatTimeout "+
					"the server would time out a healthy attempt. Record one at least every second, from a ticker: "+
					"it is cheap, because the SDK decides how many are sent.", silence)
			}
			previous = heartbeat.At
		}

		b.Release(between(0, 25)...)
		step.Advance(2 * time.Second)

		late := attempt.Heartbeats()
		if details := late[len(late)-1].Details; details == early[len(early)-1].Details {
			step.Failf("25 accounts have finished, and the heartbeat's details have not changed: %q.\n\nThe details are "+
				"what an operator sees, and all that a retry will know. Pass a fresh progress.snapshot() each time.", details)
		}

		b.ReleaseAll()
		finish(step, b, attempt)
		if goleak.Find(goroutinesBefore) != nil {
			step.CheckNoLeaks() // fails the step, and says which of your lines they are at
		}
	})
}
