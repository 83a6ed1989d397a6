package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/trial"
	"temporallab/lab/sim"
)

func compareTinyJob() runJob {
	return runJob{Options: trial.Options{Bank: sim.Config{Accounts: 4}, Concurrency: 2, Workers: 1}}
}

func TestCompareRunsAllFourPatternsToTheSameLedger(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	flags := compareFlags{runJob: compareTinyJob(), html: filepath.Join(t.TempDir(), "compare.html")}
	flags.json = true
	var out strings.Builder
	require.NoError(t, cli{lessons: lessons, out: &out}.compare(t.Context(), &flags))

	var reports []map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(out.String()), &reports), "standard output holds JSON alone")
	require.Len(t, reports, 4)
	for _, report := range reports {
		for _, key := range strings.Fields("lesson accounts failed lost credited_twice repeated seconds events history_bytes actions") {
			assert.Contains(t, report, key)
		}
		assert.Equal(t, "4", string(report["credited"]))
		assert.Equal(t, reports[0]["interest_cents"], report["interest_cents"])
	}
	assert.Equal(t, "5", string(reports[0]["executions"]), "a parent and its children")
	page, err := os.ReadFile(flags.html)
	require.NoError(t, err)
	assert.Equal(t, 4*4, strings.Count(string(page), "<title>acct-"))
}

func TestCompareRefusesNonsenseBeforeAnythingStarts(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	for says, change := range map[string]func(*compareFlags){
		"Lesson 5 lifts":        func(f *compareFlags) { f.Bank.Accounts = 20_000 },
		"--concurrency":         func(f *compareFlags) { f.Concurrency = 0 },
		"--workers":             func(f *compareFlags) { f.Workers = 0 },
		"needs --cluster":       func(f *compareFlags) { f.pace = 5 },
		"cannot be negative":    func(f *compareFlags) { f.pace = -1 },
		"--kill-after":          func(f *compareFlags) { f.killAfter = []time.Duration{-time.Second} },
		"folder does not exist": func(f *compareFlags) { f.svg = filepath.Join(t.TempDir(), "missing", "chart.svg") },
	} {
		flags := compareFlags{runJob: compareTinyJob()}
		change(&flags)
		err := cli{lessons: lessons}.compare(t.Context(), &flags)
		assert.ErrorAs(t, err, new(usageError))
		assert.ErrorContains(t, err, says)
	}
}
