package children_test

import "testing"

// You write this test. Step 12 runs it against correct code and against code with bugs. To run
// it on your own code:
//
//	go test -run TestOnlyAnApprovalInTimeIsPaid .
func TestOnlyAnApprovalInTimeIsPaid(t *testing.T) {
	// An account that needs approval is paid only if somebody says yes within
	// ApprovalTimeout.
	//
	// TODO (step 12): make this test fail if any part of that rule is broken.
	t.Skip("not written yet")
}
