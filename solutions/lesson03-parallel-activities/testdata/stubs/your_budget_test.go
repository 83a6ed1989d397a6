package parallel_test

import "testing"

// This test is yours. Step 6 runs it against right and wrong code. To run it on your
// own code:
//
//	go test -run TestABatchKeepsItsBudget .
func TestABatchKeepsItsBudget(t *testing.T) {
	// Temporal stores and bills every event, and a right result says nothing about how
	// many there were.
	//
	// TODO (step 6): run a batch on a real server, and hold its history to a budget of
	// events and of bytes.
	t.Skip("not written yet")
}
