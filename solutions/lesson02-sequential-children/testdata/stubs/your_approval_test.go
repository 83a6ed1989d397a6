package children_test

import "testing"

// This test is yours. Step 12 runs it against right and wrong code. To run it on your
// own code:
//
//	go test -run TestOnlyAnApprovalInTimeIsPaid .
func TestOnlyAnApprovalInTimeIsPaid(t *testing.T) {
	// An account that needs approval is paid only if somebody says yes within
	// ApprovalTimeout.
	//
	// TODO (step 12): make this test fail if any part of that rule is broken.
	t.Skip("not written yet")
}
