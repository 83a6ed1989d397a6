package chunked_test

import "testing"

// This test is yours. Step 6 runs it against right and wrong code. To run it on your
// own code:
//
//	go test -run TestEveryRunKeepsItsBudgetAndReplays .
func TestEveryRunKeepsItsBudgetAndReplays(t *testing.T) {
	// A batch that continues as new has many histories, and each can be too long or fail
	// to replay.
	//
	// TODO (step 6): run a batch of several runs on a real server. Hold every run to a
	// budget, and replay them all.
	t.Skip("not written yet")
}
