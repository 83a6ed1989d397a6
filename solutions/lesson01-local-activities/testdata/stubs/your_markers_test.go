package checkout_test

import "testing"

// This test is yours. Step 6 runs it against right and wrong code. To run it on your
// own code:
//
//	go test -run TestACheckoutHasTwoLocalActivitiesAndOneRegular .
func TestACheckoutHasTwoLocalActivitiesAndOneRegular(t *testing.T) {
	// A checkout's result is the same whether its activities are local or regular. Its
	// history is not.
	//
	// TODO (step 6): run one checkout on a real server. Require two local-activity markers
	// and one scheduled activity in its history.
	t.Skip("not written yet")
}
