package children

import "temporallab/lab/todo"

// Step 5 compares these predictions with real histories. A workflow with nothing in it has 5
// events. Each time something wakes the workflow, that costs a workflow task, which is 3 more
// events.

// EventsInAccount is the length of the history of one InterestAccrualAccount.
// An activity is scheduled, started and completed, and the last of these events wakes the workflow.
func EventsInAccount(activities int) int {
	// TODO (step 5): replace the guess with a formula.
	return todo.Guess
}

// EventsInParent is the length of InterestAccrualBatch's own history. A child
// is initiated, started and completed, and each of the last two events wakes the parent.
func EventsInParent(accounts int) int {
	// TODO (step 5): replace the guess with a formula, and remove the import.
	return todo.Guess
}
