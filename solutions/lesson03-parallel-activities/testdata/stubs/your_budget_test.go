package parallel_test

import "testing"

// You write this test. Step 6 runs it against correct code and against code with bugs. To run
// it on your own code:
//
//	go test -run TestABatchKeepsItsBudget .
func TestABatchKeepsItsBudget(t *testing.T) {
	// Temporal stores and bills every event, and a correct result says nothing about how
	// many there were.
	//
	// TODO (step 6): run a batch on a real server, and check that its history is within a budget of
	// events and of bytes.
	t.Skip("not written yet")
}
