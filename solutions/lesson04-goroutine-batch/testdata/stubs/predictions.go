package pool

import "temporallab/lab/todo"

// Step 5 compares these predictions with real histories. A workflow with nothing in it has 5
// events. An activity adds 3, and the workflow task that takes its result adds 3 more. What do
// the accounts and the heartbeats add?
//
// TODO (step 5): replace each guess with a number, and remove the import.
const (
	EventsFor10Accounts   = todo.Guess
	EventsFor1000Accounts = todo.Guess
)
