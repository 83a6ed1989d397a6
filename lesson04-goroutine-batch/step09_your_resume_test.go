package pool_test

// The code that reads a checkpoint runs only after a crash, so an ordinary test never
// reaches it. A test can play the server: keep one attempt's last heartbeat, and give
// it to the next.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep09_YourTestResumesFromAHeartbeat(t *testing.T) {
	labtest.JudgeTest(t, "write a test: resume from heartbeat details", labtest.YourTest{
		Lesson:       "lesson04-goroutine-batch",
		File:         "your_resume_test.go",
		Alternatives: []string{"result-channels"},
		Bugs: []labtest.Bug{
			{Mistake: "resume-from-count", Missed: "Your test did not leave an early account unfinished while later ones finished, and then look for " +
				"lost accounts in the ledger."},
			{Mistake: "checkpoint-never-read", Missed: "Everybody is paid and the result is right. Your test did not look at whether finished accounts were " +
				"done again."},
			{Mistake: "totals-not-restored", Missed: "Your test did not compare the retry's result with the whole batch."},
		},
	})
}
