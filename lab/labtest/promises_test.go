package labtest_test

import (
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
)

// TestPromises runs lesson 1's solution as a learner would, in odd conditions.
func TestPromises(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	solution, err := lessons[0].Solution()
	require.NoError(t, err)
	module, remove, err := lessons[0].Assemble(solution)
	require.NoError(t, err)
	defer remove()
	run := func(t *testing.T, flags []string, env ...string) course.Verdict {
		keepBinary := []string{"-o", filepath.Join(module.Dir, "lesson.test")}
		verdict, err := module.Test(t.Context(), course.TestOptions{Flags: slices.Concat(keepBinary, flags), Env: env})
		require.NoError(t, err)
		require.Empty(t, verdict.Broken)
		return verdict
	}
	const noServer = "LAB_SERVER=no-such-server"

	t.Run("with no server, a server step fails and says what to do", func(t *testing.T) {
		failure, failed := run(t, nil, noServer).FirstFailure()
		require.True(t, failed)
		assert.Equal(t, 5, failure.Number)
		assert.Contains(t, failure.Output, "no-such-server")
		assert.Contains(t, failure.Output, "go tool lab setup")
	})

	t.Run("only the first failure speaks, also under -count", func(t *testing.T) {
		assert.Equal(t, "[4 pass 5 fail 6 skip 4 skip 5 skip 6 skip]", statuses(run(t, []string{"-run=Step0[456]", "-count=2"}, noServer)))
	})

	t.Run("LAB_ALL runs every step", func(t *testing.T) {
		assert.Equal(t, "[5 fail 7 fail]", statuses(run(t, []string{"-run=Step0[57]"}, noServer, "LAB_ALL=1")))
	})

	t.Run("the learner's own cluster is never called", func(t *testing.T) {
		cluster, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		defer func() { _ = cluster.Close() }()
		var called atomic.Bool
		go func() {
			if conn, err := cluster.Accept(); err == nil {
				called.Store(true)
				_ = conn.Close()
			}
		}()
		verdict := run(t, []string{"-run=Step07"}, "TEMPORAL_ADDRESS="+cluster.Addr().String(), "TEMPORAL_NAMESPACE=production", "TEMPORAL_TLS=true")
		assert.Equal(t, "[7 pass]", statuses(verdict))
		assert.False(t, called.Load())
	})
}

func statuses(verdict course.Verdict) string {
	var words []string
	for _, step := range verdict.Steps {
		words = append(words, fmt.Sprint(step.Number, " ", step.Status))
	}
	return fmt.Sprint(words)
}
