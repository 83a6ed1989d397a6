package pool_test

// A worker lives for weeks, so a goroutine that each activity leaves behind will end up
// killing it. No result shows that. goleak does, but only on the paths that a test
// takes.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep06_YourTestFindsLeaks(t *testing.T) {
	labtest.JudgeTest(t, "write a test: no goroutine is left", labtest.YourTest{
		Lesson:       "lesson04-goroutine-batch",
		File:         "your_leak_test.go",
		Alternatives: []string{"result-channels"},
		Bugs: []labtest.Bug{
			{Mistake: "heartbeat-goroutine-leaks", Missed: "Your test did not call goleak.VerifyNone after the activity had returned."},
			{Mistake: "empty-batch-leaks", Missed: "This leak is on a path that returns early. Your test did not run an empty batch under goleak."},
		},
	})
}
