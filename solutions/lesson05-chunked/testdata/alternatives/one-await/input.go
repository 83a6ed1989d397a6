package chunked

import (
	"cmp"
	"fmt"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

const (
	// DefaultChunkSize is how many accounts one activity takes.
	DefaultChunkSize = 500

	// DefaultChunksPerRun keeps a run at about 1,200 events, which replay in a moment.
	DefaultChunksPerRun = 100
)

// BatchInput starts a batch, and is all that one run can tell the next.
type BatchInput struct {
	Period       string
	ChunkSize    int     // 0 means DefaultChunkSize
	ChunksPerRun int     // 0 means DefaultChunksPerRun
	Concurrency  int     // accounts in flight; 0 means pool.DefaultConcurrency
	Rate         float64 `json:",omitempty"` // accounts a second; 0 means no limit
	bank.Limits

	// These are empty in a new batch.
	Cursor    string      // the batch is finished with every account up to this ID
	Totals    bank.Result // of those accounts
	Paused    bool
	Trail     bank.Trail // notices a list that repeats itself
	Witnesses []string   `json:",omitempty"` // from the last chunk that went well
}

// withDefaults fills in the sizes that were left out, and refuses an input that makes no sense.
func (in BatchInput) withDefaults() (BatchInput, error) {
	if err := bank.CheckPeriod(in.Period); err != nil {
		return in, invalidInput(err.Error())
	}
	if min(in.ChunkSize, in.ChunksPerRun, in.Concurrency) < 0 {
		return in, invalidInput(fmt.Sprintf("ChunkSize (%d), ChunksPerRun (%d) and Concurrency (%d) must not be negative",
			in.ChunkSize, in.ChunksPerRun, in.Concurrency))
	}
	if err := cmp.Or(in.CheckLimits(), pool.CheckRate(in.Rate)); err != nil {
		return in, invalidInput(err.Error())
	}
	in.Concurrency = cmp.Or(in.Concurrency, pool.DefaultConcurrency)
	in.ChunkSize = cmp.Or(in.ChunkSize, DefaultChunkSize)
	in.ChunksPerRun = cmp.Or(in.ChunksPerRun, DefaultChunksPerRun)
	return in, nil
}

func invalidInput(message string) error {
	return temporal.NewNonRetryableApplicationError(message, "InvalidInput", nil)
}
