package chunked

// With no empty chunk there are 20, in runs of 8, 8 and 4.
const (
	RunsInChain   = 3
	EventsInChain = 3*5 + 20*6
)
