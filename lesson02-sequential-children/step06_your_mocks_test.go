package children_test

// testsuite runs a workflow with no server, in milliseconds. A mock lets a test choose
// what an activity or a child returns, and see what it was given. So a child and its
// parent can each be tested alone.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep06_YourTestMocksActivitiesAndChildren(t *testing.T) {
	labtest.JudgeTest(t, "write a test: mock activities and children", labtest.YourTest{
		Lesson:       "lesson02-sequential-children",
		File:         "your_mocks_test.go",
		Alternatives: []string{"first-error-kept"},
		Bugs: []labtest.Bug{
			{Mistake: "only-last-product-counted", Missed: "Your test did not give an account two linked products, and then look at the LinkedBalance that " +
				"BonusRate gets."},
			{Mistake: "interest-not-added", Missed: "Your test did not run the batch with several children, and then look at the Interest in its result."},
		},
	})
}
