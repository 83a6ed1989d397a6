package chunked

import (
	"cmp"
	"fmt"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/bank"
)

const (
	// DefaultChunkSize is how many accounts one activity takes.
	DefaultChunkSize = 500

	// DefaultChunksPerRun keeps a run short enough to replay quickly.
	DefaultChunksPerRun = 100
)

// BatchInput starts a batch, and is all that one run can tell the next.
//
// TODO (step 3): BatchInput must not grow as the batch goes on.
type BatchInput struct {
	Period       string
	ChunkSize    int // 0 means DefaultChunkSize
	ChunksPerRun int // 0 means DefaultChunksPerRun
	Concurrency  int // accounts in flight; 0 means the pool's default

	// These are empty in a new batch.
	Cursor string      // the batch is finished with every account up to this ID
	Totals bank.Result // of those accounts
	Paused bool
	Chunks []bank.Result // the result of each chunk, for the support team
}

// advancePast moves the batch past a finished chunk.
func (in *BatchInput) advancePast(cursor string, chunk bank.Result) {
	in.Cursor = cursor
	in.Totals.Merge(chunk)
	in.Chunks = append(in.Chunks, chunk)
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
	in.ChunkSize = cmp.Or(in.ChunkSize, DefaultChunkSize)
	in.ChunksPerRun = cmp.Or(in.ChunksPerRun, DefaultChunksPerRun)
	return in, nil
}

func invalidInput(message string) error {
	return temporal.NewNonRetryableApplicationError(message, "InvalidInput", nil)
}
