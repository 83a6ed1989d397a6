package chunked_test

// Only a real kill takes away everything that a worker holds in memory. The test must
// choose the moment by what the server has received, and never by a sleep, or it fails
// now and then.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep13_YourTestKillsAWorker(t *testing.T) {
	labtest.JudgeTest(t, "write a test: kill a worker", labtest.YourTest{
		Lesson:       "lesson05-chunked",
		File:         "your_kill_test.go",
		Alternatives: []string{},
		Bugs: []labtest.Bug{
			{Mistake: "no-retries", Missed: "Your test did not kill the worker while a chunk was running, and then require the batch to succeed."},
			{Mistake: "checkpoint-not-loaded", Missed: "Everybody is paid and the result is right. Your test did not wait for a heartbeat with finished " +
				"accounts, and then look at whether they were done again."},
		},
	})
}
