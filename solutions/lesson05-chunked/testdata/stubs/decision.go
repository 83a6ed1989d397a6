package chunked

import "time"

// Pattern is a way to run a batch.
type Pattern string

// The patterns of lessons 2 to 5.
const (
	ChildPerItem       Pattern = "a child workflow per item"
	ParallelActivities Pattern = "parallel activities"
	OnePool            Pattern = "one activity with a pool"
	Chunks             Pattern = "a pool in chunks"
)

// Priority is what matters most about a batch. The zero value is no preference.
type Priority int

// The two priorities. If you get more of one, you get less of the other.
const (
	Cost       Priority = iota + 1 // few events and Actions
	Visibility                     // you can see and retry each item by itself
)

const (
	// ChunksFrom is the length at which a list of 115-byte items fills more than half of a 2 MiB
	// payload.
	ChunksFrom = 10_000

	// PoolTimeout is the default StartToCloseTimeout of lesson 4's one activity.
	PoolTimeout = 30 * time.Minute
)

// Batch describes a job.
type Batch struct {
	Items       int
	PerItem     time.Duration
	Concurrency int  // how many items may be in flight; at least 1
	Interactive bool // an item needs signals, queries, long waits or a person
	Priority    Priority
}

// Work describes one piece of work within any of the patterns.
type Work struct {
	Short, Idempotent, NeedsNetwork bool
}

// Choose picks the pattern for a batch.
func Choose(batch Batch) Pattern {
	// TODO (step 16): return the best Pattern for the batch.
	return ""
}

// MayBeLocal reports whether the work may run as a local activity.
func MayBeLocal(work Work) bool {
	// TODO (step 16): write lesson 1's rule.
	return false
}
