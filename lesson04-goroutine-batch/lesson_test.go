package pool_test

import (
	"context"
	"errors"
	"testing"

	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

const (
	period       = "2027-01"
	activityName = "ProcessInterestAccrualBatch"
)

func TestMain(m *testing.M) {
	labtest.Main(m, labtest.Lesson{
		TaskQueue:     pool.TaskQueue,
		WorkerOptions: pool.WorkerOptions,
		Register:      func(r worker.Registry, world sim.World) { pool.Register(r, world.Bank) },
	})
}

func inputFor(b *sim.Bank, concurrency int) pool.BatchInput {
	return pool.BatchInput{Period: period, Accounts: b.All(), Concurrency: concurrency}
}

// startBatch starts the activity by itself, on all of a bank's accounts.
func startBatch(step *labtest.Step, b *sim.Bank, concurrency int) *labtest.Attempt {
	return step.StartActivity(sim.World{Bank: b}, activityName, inputFor(b, concurrency))
}

// finish waits for an attempt that should succeed, and checks it against the ledger.
func finish(step *labtest.Step, b *sim.Bank, attempt *labtest.Attempt) {
	var result bank.Result
	step.Must(attempt.Wait(&result))
	step.CheckLedger(b, period, result)
}

// between returns the account numbers from first up to, but not including, end.
func between(first, end int) []int {
	var numbers []int
	for n := first; n < end; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// cannotRecord is a bank whose RecordFailure is broken in a way that no retry fixes.
type cannotRecord struct{ bank.Operations }

func (cannotRecord) RecordFailure(context.Context, string, bank.Failure) error {
	return errors.New("permission denied")
}

// requireRecordingErrorShown runs a batch whose bad accounts cannot be recorded. It must fail, or count them as Unrecorded.
func requireRecordingErrorShown(step *labtest.Step, b *sim.Bank, trouble string) {
	var result bank.Result
	err := step.StartActivity(sim.World{Bank: cannotRecord{b}}, activityName, inputFor(b, 1)).Wait(&result)
	if err == nil && result.Unrecorded == 0 {
		step.Failf("An account %s, RecordFailure returned an error, and the activity reported success.\n\nThe result "+
			"names only 20 failures, so one that was not recorded may be lost for ever. Return that error too.", trouble)
	}
}

// meet runs a batch in simulated time while incidents happen to it.
func meet(step *labtest.Step, b *sim.Bank, concurrency int, limits bank.Limits, incidents ...sim.Incident) labtest.Outcome {
	input := func() pool.BatchInput { return labtest.With(step, inputFor(b, concurrency), limits) }
	return labtest.Meet(step, b, pool.InterestAccrualBatchGoroutines, input, incidents...)
}

// drill holds the incidents that all four batches share.
func drill(step *labtest.Step) labtest.Drill {
	return labtest.NewDrill(step, pool.InterestAccrualBatchGoroutines)
}
