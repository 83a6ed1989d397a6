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

	// DefaultChunksPerRun keeps a run short enough to replay quickly.
	DefaultChunksPerRun = 100
)

// BatchInput starts a batch, and is all that one run can tell the next.
// It must not grow as the batch goes on.
type BatchInput struct {
	Period       string
	ChunkSize    int     // 0 means DefaultChunkSize
	ChunksPerRun int     // 0 means DefaultChunksPerRun
	Concurrency  int     // accounts in flight; 0 means the pool's default
	Rate         float64 // accounts a second, for all chunks together; 0 means no limit
	bank.Limits

	// These are empty in a new batch.
	Cursor string      // the batch is finished with every account up to this ID
	Totals bank.Result // of those accounts
	Paused bool

	Trail     bank.Trail // notices a list that repeats itself
	Witnesses []string   // let the pool tell a chunk of stuck accounts from an outage
}

// advancePast moves the batch past a finished chunk.
func (in *BatchInput) advancePast(ids []string, chunk bank.Result) {
	in.Cursor = lastID(ids)
	in.Totals.Merge(chunk)
	// A witness is useful only if the bank works for it.
	if chunk.Credited > 0 && (len(in.Witnesses) == 0 || chunk.Credited > chunk.Total()/2) {
		in.Witnesses = bank.Witnesses(accountsOf(ids))
	}
}

// withDefaults fills in the sizes that were left out, and refuses an input that makes no sense.
func (in BatchInput) withDefaults() (BatchInput, error) {
	if err := bank.CheckPeriod(in.Period); err != nil {
		return in, invalidInput(err.Error())
	}
	if err := in.CheckLimits(); err != nil {
		return in, invalidInput(err.Error())
	}
	if err := pool.CheckRate(in.Rate); err != nil {
		return in, invalidInput(err.Error())
	}
	if min(in.ChunkSize, in.ChunksPerRun, in.Concurrency) < 0 {
		return in, invalidInput(fmt.Sprintf("ChunkSize (%d), ChunksPerRun (%d) and Concurrency (%d) must not be negative",
			in.ChunkSize, in.ChunksPerRun, in.Concurrency))
	}
	in.ChunkSize = cmp.Or(in.ChunkSize, DefaultChunkSize)
	in.ChunksPerRun = cmp.Or(in.ChunksPerRun, DefaultChunksPerRun)
	in.Concurrency = cmp.Or(in.Concurrency, pool.DefaultConcurrency)
	return in, nil
}

func invalidInput(message string) error {
	return temporal.NewNonRetryableApplicationError(message, "InvalidInput", nil)
}
