package parallel

import "temporallab/lab/todo"

// Step 5 compares these predictions with a real history. A workflow with nothing in it has
// 5 events. An activity is scheduled, started and closed, and a workflow task of
// 3 events takes its result. Does the history need to know about a failed attempt?
//
// TODO (step 5): replace each guess with a number.
const (
	// EventsOfRetriedActivity is for one activity that succeeds on its third
	// attempt. Count its own events, and no workflow task.
	EventsOfRetriedActivity = todo.Guess

	// EventsForTenAccounts is for a whole run in which that account is one of ten,
	// another is rejected, and no two accounts end at the same time.
	EventsForTenAccounts = todo.Guess
)

// Step 14 kills a worker in a batch of 12 accounts with a window of 4. By then 4
// accounts are done, 4 are in flight and 4 have not begun. Another worker replays
// the history, and finishes the batch.
//
// TODO (step 14): replace the guess with a number, and remove the import.
const (
	// AccountsBegunTwice is how many accounts begin a second time at the bank.
	AccountsBegunTwice = todo.Guess
)
