package checkout_test

// A replay test is the only test that protects the executions that are already
// running. It sees only the paths that its histories took, so it matters which
// histories you give it.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep10_YourTestReplays(t *testing.T) {
	labtest.JudgeTest(t, "write a test: replay", labtest.YourTest{
		Lesson:       "lesson01-local-activities",
		File:         "your_replay_test.go",
		Alternatives: []string{},
		Bugs: []labtest.Bug{
			{Mistake: "no-get-version", Missed: "Your test did not replay a history from before the change, such as testdata/address-before.json."},
			{Mistake: "new-branch-differs-on-replay", Missed: "An old history never takes the new branch. Your test did not run the workflow on a server, and " +
				"replay that new history."},
		},
	})
}
