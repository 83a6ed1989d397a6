package chunked

// Step 5 checks these against real histories, for 10,000 accounts in chunks of
// 500, with 8 chunks to a run. Count the chunk that finds the page empty too. A
// run has 5 events of its own, whether it completes or continues as new, and
// each activity adds 6. Here 21 activities list a page, and 20 process one.
const (
	// RunsInChain is how many runs the batch takes.
	RunsInChain = 3

	// EventsInChain is the events of all those runs together.
	EventsInChain = 261
)
