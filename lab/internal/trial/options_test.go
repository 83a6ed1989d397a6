package trial

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/bank"
	"temporallab/lab/host"
	"temporallab/lab/internal/course"
	"temporallab/lab/internal/estimate"
	"temporallab/lab/internal/explain"
	"temporallab/lab/sim"
)

func TestNonsenseIsRefused(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	for says, change := range map[string]func(*Options){
		"at least 1":       func(o *Options) { o.Bank.Accounts = -5 },
		"Lesson 5 lifts":   func(o *Options) { o.Bank.Accounts = estimate.MaxListedItems + 1 },
		"latency":          func(o *Options) { o.Bank.Latency = -time.Second },
		"from 0 to 1":      func(o *Options) { o.Bank.FailRate = math.NaN() },
		"concurrency":      func(o *Options) { o.Concurrency = -1 },
		"workers":          func(o *Options) { o.Workers = 1000 },
		"slow account":     func(o *Options) { o.SlowAccount = 10 },
		"before the start": func(o *Options) { o.Kills = []Kill{{After: -1}} },
	} {
		options := Options{Bank: sim.Config{Accounts: 10}}
		require.NoError(t, options.Check(lessons[3]))
		change(&options)
		assert.ErrorContains(t, options.Check(lessons[3]), says)
	}
	assert.NoError(t, Options{Bank: sim.Config{Accounts: 1_000_000}}.Check(lessons[4]))

	slow := Options{Bank: sim.Config{Accounts: 1, Latency: 30 * time.Second}}
	assert.NoError(t, slow.Check(lessons[3]))
	assert.ErrorContains(t, slow.Check(lessons[0]), "times out after 30s")
}

func TestTheLongestListJustFitsAPayload(t *testing.T) {
	input, err := json.Marshal(batchInput{Accounts: sim.NewBank(sim.Config{Accounts: estimate.MaxListedItems, Seed: 7}).All()})
	require.NoError(t, err)
	assert.Less(t, len(input), estimate.MaxPayloadBytes)
	assert.Greater(t, len(input), estimate.MaxPayloadBytes*99/100)
}

func TestEachRunHasAValidPeriodOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for range 1000 {
		period := newPeriod()
		require.NoError(t, bank.CheckPeriod(period))
		require.False(t, seen[period], period)
		seen[period] = true
	}
}

func TestPercentilesAreMeasuredValues(t *testing.T) {
	var values []time.Duration
	for n := range time.Duration(200) {
		values = append(values, 200-n)
	}
	assert.EqualValues(t, 100, percentile(values, 50))
	assert.EqualValues(t, 198, percentile(values, 99))
	assert.EqualValues(t, 200, percentile(values[:1], 50))
}

func TestOnlyAHopelessFailureStopsARun(t *testing.T) {
	const stack = "goroutine 7 [running]:\ntemporallab/lesson04-goroutine-batch.Pool.Run(...)\n\t/my course/pool.go:42 +0x1c\n"
	assert.Empty(t, explainNotice(host.Notice{Kind: host.ActivityFailed, Message: "bank unavailable", Stack: stack}))
	assert.Empty(t, explainNotice(host.Notice{Kind: host.TaskFailed, Message: "[TMPRL1101] Potential deadlock", Stack: stack}))
	assert.Contains(t, explainNotice(host.Notice{Kind: host.TaskFailed, Message: "boom", Stack: stack}), "panicked at pool.go:42")
	assert.Contains(t, explainNotice(host.Notice{Kind: host.ActivityFailed, Message: "[TMPRL1103] Attempted"}), "2 MiB")

	crash := explain.Exit("exit status 2", "panic: \x1b[2Jboom\n\n"+stack)
	assert.Contains(t, crash, "panicked at pool.go:42")
	assert.NotContains(t, crash, "\x1b")
}
