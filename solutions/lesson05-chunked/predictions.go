package chunked

// Step 5 checks these against real histories, for 10,000 accounts in chunks of
// 500, with 8 chunks to a run. Count the chunk that finds the page empty too. A
// run has 5 events of its own, whether it completes or continues as new, and
// each activity adds 6. These are for the design of steps 1 to 4, with 21 activities.
// The finished batch has twice as many, and overlapping ones may share a workflow task.
const (
	// RunsInChain is how many runs the batch takes.
	RunsInChain = 3

	// EventsInChain is the events of all those runs together.
	EventsInChain = 141
)
