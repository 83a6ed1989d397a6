package pool

// Step 5 checks these against real histories. A workflow with nothing in it has
// 5 events. An activity adds 3, and the workflow task that takes its result 3
// more. A heartbeat goes to the server, but is no event.
const (
	EventsFor10Accounts   = 11
	EventsFor1000Accounts = 11
)
