package parallel_test

// A batch grows expensive one small change at a time, and its result stays right. A
// budget test fails on the day of that change. It must allow for what varies between
// right runs, and for nothing more.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep06_YourTestKeepsABudget(t *testing.T) {
	labtest.JudgeTest(t, "write a test: an event budget", labtest.YourTest{
		Lesson:       "lesson03-parallel-activities",
		File:         "your_budget_test.go",
		Alternatives: []string{"semaphore"},
		Bugs: []labtest.Bug{
			{Mistake: "paced-with-timers", Missed: "Your test did not limit the events to 6 for each account, and 5 more."},
			{Mistake: "whole-list-to-each-activity", Missed: "The number of events is right, but each is large. Your test did not limit the bytes, or its batch " +
				"was too small for the list to show."},
		},
	})
}
