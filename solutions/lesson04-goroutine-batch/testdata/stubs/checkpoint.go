package pool

import (
	"context"

	"temporallab/lab/bank"
)

// Checkpoint is what an attempt tells the next one, through its heartbeats. It
// travels as JSON, so its fields must be exported.
type Checkpoint struct {
	Result bank.Result

	// Accounts finish in any order, so how many are done does not say which.
	//
	// TODO (step 7): add what a retry needs to tell which accounts are in Result.
	//
	// TODO (step 8): keep it exact and small, even when thousands of accounts
	// finish beyond a slow one.
}

// LoadCheckpoint returns the last checkpoint that reached the server, or an
// empty one if none did.
func LoadCheckpoint(ctx context.Context) (Checkpoint, error) {
	// TODO (step 7): if activity.HasHeartbeatDetails, read them with
	// activity.GetHeartbeatDetails.
	return Checkpoint{}, nil
}

// progress is a Checkpoint that the pool keeps up to date.
//
// TODO (step 3): many goroutines will call these methods. Guard them with a mutex.
type progress struct {
	checkpoint Checkpoint
}

func (p *progress) credit(id string, interest bank.Cents) {
	p.checkpoint.Result.AddCredit(interest)
}

func (p *progress) fail(failure bank.Failure) {
	p.checkpoint.Result.AddFailure(failure)
}

func (p *progress) finished() int {
	return p.checkpoint.Result.Total()
}

// snapshot is read while the pool goes on, so it must clone any slice or map
// that you add. A Result is safe to copy as it is.
func (p *progress) snapshot() Checkpoint {
	return p.checkpoint
}
