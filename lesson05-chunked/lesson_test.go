package chunked_test

import (
	"context"
	"reflect"
	"testing"

	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestMain(m *testing.M) {
	labtest.Main(m, labtest.Lesson{
		TaskQueue:     chunked.TaskQueue,
		WorkerOptions: chunked.WorkerOptions,
		Register:      func(r worker.Registry, world sim.World) { chunked.Register(r, world.Bank) },
	})
}

const (
	period        = "2027-01"
	chunkActivity = "ProcessChunk"

	// oneChunkAtATime is a Concurrency that is too small for step 14 to share between chunks.
	oneChunkAtATime = 10
)

// runBatch runs the workflow in memory, through all its runs. prepare, if it is
// not nil, sees the environment of each before it starts.
func runBatch(
	step *labtest.Step, b bank.Operations, input chunked.BatchInput, prepare func(int, *testsuite.TestWorkflowEnvironment),
) labtest.Chain[chunked.BatchInput] {
	return labtest.RunChain(step, sim.World{Bank: b}, chunked.InterestAccrualBatchChunked, input, prepare)
}

// meet runs a batch in simulated time while incidents happen to it.
func meet(step *labtest.Step, b *sim.Bank, input chunked.BatchInput, limits bank.Limits, incidents ...sim.Incident) labtest.Outcome {
	input.Period = period
	return labtest.Meet(step, b, chunked.InterestAccrualBatchChunked,
		func() chunked.BatchInput { return labtest.With(step, input, limits) }, incidents...)
}

// listsPagesApart reports whether ListPage exists. Step 8 moves the read of the
// page out of ProcessChunk into that activity, and the earlier steps accept both.
func listsPagesApart() bool {
	_, exists := reflect.TypeFor[*chunked.Activities]().MethodByName("ListPage")
	return exists
}

// pagingBank lets a step see, and change, how many accounts a page is to hold.
type pagingBank struct {
	*sim.Bank
	limit func(asked int) int
}

func (b pagingBank) ListAccounts(ctx context.Context, afterID string, limit int) ([]bank.Account, error) {
	return b.Bank.ListAccounts(ctx, afterID, b.limit(limit))
}

// span returns the account numbers from first to last.
func span(first, last int) []int {
	var numbers []int
	for n := first; n <= last; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// startedAgain returns those of the accounts that were worked on more than once.
func startedAgain(b *sim.Bank, accounts []int) []int {
	var again []int
	for _, n := range accounts {
		if b.Entry(period, n).Starts > 1 {
			again = append(again, n)
		}
	}
	return again
}

// resultOf waits for a batch on the server to succeed.
func resultOf(step *labtest.Step, run *labtest.Run) (result bank.Result) {
	step.Must(run.Wait(&result))
	return result
}

// drill holds the incidents that all four batches share.
func drill(step *labtest.Step) labtest.Drill {
	return labtest.NewDrill(step, chunked.InterestAccrualBatchChunked)
}
