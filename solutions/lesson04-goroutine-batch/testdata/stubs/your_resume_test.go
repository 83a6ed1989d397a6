package pool_test

import "testing"

// You write this test. Step 9 runs it against correct code and against code with bugs. To run
// it on your own code:
//
//	go test -run TestARetryDoesExactlyWhatIsLeft .
func TestARetryDoesExactlyWhatIsLeft(t *testing.T) {
	// A retry must pay every account that is left, repeat none, and report the totals of the whole
	// batch.
	//
	// TODO (step 9): end one attempt halfway, and start another from its last heartbeat.
	t.Skip("not written yet")
}
