package chunked_test

// A workflow ID names the last run of a chain, and the last run of this batch does
// almost nothing. A test that reads only that history passes on nearly any bug.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep06_YourTestCoversTheWholeChain(t *testing.T) {
	labtest.JudgeTest(t, "write a test: a budget and a replay for the whole chain", labtest.YourTest{
		Lesson:       "lesson05-chunked",
		File:         "your_chain_test.go",
		Alternatives: []string{"event-loop"},
		Bugs: []labtest.Bug{
			{Mistake: "timer-after-each-chunk", Missed: "Your test did not limit the events of the runs that process chunks. Did it read only the last run?"},
			{Mistake: "never-continues-as-new", Missed: "The chain as a whole is within its budget. Your test did not have more chunks than one run may take," +
				" and a budget for each run."},
			{Mistake: "random-activity-id", Missed: "Your test did not replay every history. The first run's is not enough."},
		},
	})
}
