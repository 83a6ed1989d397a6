package children_test

import "testing"

// You write this test. Step 6 runs it against correct code and against code with bugs. To run
// it on your own code:
//
//	go test -run TestWithMocks .
func TestWithMocks(t *testing.T) {
	// A mock can return any value or error, and can see the input that it gets.
	//
	// TODO (step 6): test the sum of the linked products, and the batch's totals.
	// You may write a function for each.
	t.Skip("not written yet")
}
