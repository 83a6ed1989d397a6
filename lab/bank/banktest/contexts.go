package banktest

import (
	"context"
	"time"
)

const (
	stallTime  = 100 * time.Millisecond // enough for a call to reach the place where it waits
	returnTime = 10 * time.Second       // long, so that a slow machine passes
)

func checkDoneContext(c checker) {
	for _, call := range c.everyCall(c.Accounts[0]) {
		c.interrupt(call, 0)
	}
}

func checkStalledCall(c checker) {
	c.during("Stall", c.Stall, func() {
		for _, call := range c.everyCall(c.Accounts[0]) {
			c.interrupt(call, stallTime)
		}
	})
}

// interrupt makes a call whose context ends after the timeout. The call may succeed.
func (c checker) interrupt(call call, timeout time.Duration) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.ctx, timeout)
	defer cancel()
	returned := make(chan error, 1)
	go func() { returned <- call.run(ctx) }()
	select {
	case err := <-returned:
		if err != nil && !unavailable(err) {
			c.failf("%s timed out, and its error is neither the context's nor ErrUnavailable: %v", call.method, err)
		}
	case <-time.After(timeout + returnTime):
		c.failf("%s has not returned %v after its context ended", call.method, returnTime)
	}
}
