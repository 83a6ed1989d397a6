package pool

import (
	"context"

	"temporallab/lab/bank"
)

// Checkpoint is what an attempt tells the next one, through its heartbeats. It
// is sent as JSON, so its fields must be exported.
type Checkpoint struct {
	Result bank.Result

	// Accounts finish in any order, so the number of finished accounts does not say which ones are
	// finished.
	//
	// TODO (step 7): add what a retry needs in order to know which accounts are in Result.
	//
	// TODO (step 8): keep the checkpoint exact and small, even when one account is slow and
	// thousands of later accounts finish.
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
// TODO (step 3): many goroutines will call these methods. Protect them with a mutex.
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

// The copy that snapshot returns is read while the pool keeps working. So snapshot must clone
// any slice or map that you add. A Result is safe to copy as it is.
func (p *progress) snapshot() Checkpoint {
	return p.checkpoint
}
