package chunked

import "temporallab/lab/todo"

// Step 5 compares these predictions with real histories, for 10,000 accounts in chunks of
// 500, with 8 chunks in each run. Count the chunk that finds the page empty too. A
// run has 5 events of its own, whether it completes or continues as new, and
// each activity adds 6.
//
// TODO (step 5): replace each guess with a number, and remove the import.
const (
	// RunsInChain is how many runs the batch takes.
	RunsInChain = todo.Guess

	// EventsInChain is the number of events in all those runs together.
	EventsInChain = todo.Guess
)
