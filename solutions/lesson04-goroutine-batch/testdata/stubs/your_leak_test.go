package pool_test

import "testing"

// You write this test. Step 6 runs it against correct code and against code with bugs. To run
// it on your own code:
//
//	go test -run TestTheActivityLeavesNoGoroutineBehind .
func TestTheActivityLeavesNoGoroutineBehind(t *testing.T) {
	// Every goroutine that the activity starts must have ended when it returns.
	//
	// TODO (step 6): run the activity under goleak, on a batch of some accounts and on an
	// empty one.
	t.Skip("not written yet")
}
