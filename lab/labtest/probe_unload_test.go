package labtest

import (
	"context"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPanicWhileTheSDKUnloadsAWorkflowIsNoAccident(t *testing.T) {
	accidents := func(end func()) (n int) {
		p := newProbe(func(context.Context, Report) error { n++; return nil })
		var coroutine sync.WaitGroup
		coroutine.Go(func() {
			defer func() { _ = recover() }() // as the SDK does
			defer p.watchPanic("")
			defer func() { panic("illegal access from outside of workflow context") }()
			end()
		})
		coroutine.Wait()
		return n
	}
	require.Equal(t, 0, accidents(runtime.Goexit))
	require.Equal(t, 1, accidents(func() {}))
}
