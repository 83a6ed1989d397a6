package checkout_test

import "testing"

// You write this test. Step 10 runs it against correct code and against code with bugs. To run
// it on your own code:
//
//	go test -run TestAddressWorkflowReplays .
func TestAddressWorkflowReplays(t *testing.T) {
	// AddressWorkflow has two branches, and a history takes only one of them.
	//
	// TODO (step 10): make this test fail if either branch stops replaying.
	t.Skip("not written yet")
}
