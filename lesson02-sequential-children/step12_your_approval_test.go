package children_test

// testsuite's clock jumps to the next timer whenever the workflow waits. So a test can
// send a signal at any moment of three days, and the moments that matter are at the
// edges.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep12_YourTestSkipsTime(t *testing.T) {
	labtest.JudgeTest(t, "write a test: skip time to a signal", labtest.YourTest{
		Lesson:       "lesson02-sequential-children",
		File:         "your_approval_test.go",
		Alternatives: []string{"slices-and-selectors"},
		Bugs: []labtest.Bug{
			{Mistake: "any-signal-approves", Missed: "Your test did not send a refusal, and then require that nothing was paid."},
			{Mistake: "approval-wait-too-short", Missed: "Your test did not approve just before ApprovalTimeout, and then require the payment."},
			{Mistake: "silence-approves", Missed: "Your test did not let ApprovalTimeout pass with no answer, and then require that nothing was paid."},
		},
	})
}
