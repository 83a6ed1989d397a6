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

// The two things that pull against each other.
const (
	Cost       Priority = iota + 1 // few events and Actions
	Visibility                     // each item seen, and retried, by itself
)

const (
	// ChunksFrom is where a list of 115-byte items takes over half of a 2 MiB payload.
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
	switch {
	case batch.Interactive:
		return ChildPerItem
	case batch.Priority == Visibility:
		return ParallelActivities
	case batch.Items >= ChunksFrom, batch.outlastsPool():
		return Chunks
	default:
		return OnePool
	}
}

func (b Batch) outlastsPool() bool {
	slots := max(b.Concurrency, 1)
	rounds := (b.Items + slots - 1) / slots
	return rounds > 0 && b.PerItem > PoolTimeout/time.Duration(rounds) // dividing cannot overflow
}

// MayBeLocal reports whether the work may run as a local activity.
func MayBeLocal(work Work) bool {
	return work.Short && work.Idempotent && !work.NeedsNetwork
}
