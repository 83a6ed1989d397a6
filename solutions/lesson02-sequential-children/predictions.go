package children

// Step 5 checks these against real histories. A workflow with nothing in it has
// 5 events. Whatever wakes it after that costs a workflow task, which is 3 more.

// EventsInAccount is the length of the history of one InterestAccrualAccount.
// An activity is scheduled, started and completed, and the last wakes the workflow.
func EventsInAccount(activities int) int {
	return 5 + 6*activities
}

// EventsInParent is the length of InterestAccrualBatch's own history. A child
// is initiated, started and completed, and each of the last two wakes the parent.
func EventsInParent(accounts int) int {
	return 5 + 9*accounts
}
