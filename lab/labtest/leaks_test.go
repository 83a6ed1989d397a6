package labtest

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"go.uber.org/goleak"
)

// leakFailure runs CheckNoLeaks in a bubble, as InMemory would, after start.
// The context that start gets ends after the check.
func leakFailure(t *testing.T, start func(context.Context)) string {
	s := &Step{failure: make(chan string, 1), before: goleak.IgnoreCurrent()}
	outside := make(chan struct{})
	defer close(outside)
	go func() { <-outside }() // as the kit's own goroutines do, it begins during the step

	synctest.Test(t, func(t *testing.T) {
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			start(t.Context())
			s.CheckNoLeaks()
			s.fail("")
		}()
		<-ended
	})
	return <-s.failure
}

func waitForEver(ctx context.Context) { <-ctx.Done() }

func TestALeakFailsTheStepWhoeverStartedIt(t *testing.T) {
	assert.Empty(t, leakFailure(t, func(context.Context) {}))
	assert.Contains(t, leakFailure(t, func(ctx context.Context) { go waitForEver(ctx) }), "labtest.waitForEver")
}
