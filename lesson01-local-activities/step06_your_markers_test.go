package checkout_test

// Somebody will one day turn a local activity into a regular one, or the other way
// round, and every unit test will still pass. Only the history shows the difference.
// Now you write the test that looks there.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep06_YourTestCountsTheMarkers(t *testing.T) {
	labtest.JudgeTest(t, "write a test: count the markers", labtest.YourTest{
		Lesson:       "lesson01-local-activities",
		File:         "your_markers_test.go",
		Alternatives: []string{"versioned-by-name"},
		Differences:  "That design also calls workflow.GetVersion, which writes a marker of another name.",
		Bugs: []labtest.Bug{
			{Mistake: "charge-made-local", Missed: "Your test did not require exactly one ActivityTaskScheduled event, or at most two markers."},
			{Mistake: "price-left-regular", Missed: "Your test did not require exactly two markers, or at most one ActivityTaskScheduled event."},
			{Mistake: "plain-function-call", Missed: "The result is right and no activity was added, but a marker is missing. Your test did not require " +
				"exactly two."},
			{Mistake: "cart-priced-twice", Missed: "Both markers are there. Your test did not count the ActivityTaskScheduled events."},
		},
	})
}
