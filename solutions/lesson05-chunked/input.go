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
	Concurrency  int     // accounts in flight, over all chunks; 0 means pool.DefaultConcurrency
	Rate         float64 `json:",omitempty"` // accounts a second, over all chunks; 0 means no limit
	bank.Limits

	// These are empty in a new batch.
	Cursor    string      // the batch is finished with every account up to this ID
	Totals    bank.Result // of those accounts
	Page      []string    // the IDs after Cursor that are listed and not finished
	Paused    bool
	Witnesses []string   // some accounts of the first wave
	Trail     bank.Trail `json:",omitzero"`
}

// withDefaults fills in the sizes that were left out, and refuses an input that makes no sense.
func (in BatchInput) withDefaults() (BatchInput, error) {
	if err := cmp.Or(bank.CheckPeriod(in.Period), in.CheckLimits(), pool.CheckRate(in.Rate)); err != nil {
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

// chunksAtOnce is the size of a wave. A wave waits for its slowest account. With few slots
// for each chunk a wave is long, so that wait is a small part of it.
func (in BatchInput) chunksAtOnce() int {
	const slotsEach, rateEach, most = 10, 5, 40
	n := min(in.Concurrency/slotsEach, most)
	if in.Rate > 0 {
		n = int(min(float64(n), in.Rate/rateEach)) // the chunks all take their turns in the same moment
	}
	return max(n, 1)
}

func invalidInput(message string) error {
	return temporal.NewNonRetryableApplicationError(message, "InvalidInput", nil)
}
