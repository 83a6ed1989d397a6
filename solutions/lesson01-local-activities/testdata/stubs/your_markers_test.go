package checkout_test

import "testing"

// You write this test. Step 6 runs it against correct code and against code with bugs. To run
// it on your own code:
//
//	go test -run TestACheckoutHasTwoLocalActivitiesAndOneRegular .
func TestACheckoutHasTwoLocalActivitiesAndOneRegular(t *testing.T) {
	// A checkout's result is the same whether its activities are local or regular. But its history
	// is different.
	//
	// TODO (step 6): run one checkout on a real server. Require two local-activity markers
	// and one scheduled activity in its history.
	t.Skip("not written yet")
}
