package chunked_test

import "testing"

// You write this test. Step 6 runs it against correct code and against code with bugs. To run
// it on your own code:
//
//	go test -run TestEveryRunKeepsItsBudgetAndReplays .
func TestEveryRunKeepsItsBudgetAndReplays(t *testing.T) {
	// A batch that continues as new has many histories, and each can be too long or fail
	// to replay.
	//
	// TODO (step 6): run a batch of several runs on a real server. Check that every run is within
	// a budget, and replay all the runs.
	t.Skip("not written yet")
}
