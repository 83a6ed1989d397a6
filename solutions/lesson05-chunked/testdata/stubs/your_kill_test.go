package chunked_test

import "testing"

// You write this test. Step 13 runs it against correct code and against code with bugs. To run
// it on your own code:
//
//	go test -run TestAKilledWorkerLosesNothingAndRepeatsNothing .
func TestAKilledWorkerLosesNothingAndRepeatsNothing(t *testing.T) {
	// A worker can die in the middle of a chunk. The next one must finish the batch, and
	// repeat no account that a heartbeat has covered.
	//
	// TODO (step 13): kill a real worker process at such a moment, and check the ledger.
	t.Skip("not written yet")
}
