package chunked_test

// A cancellation is a request to one run, and the next run does not inherit it.
// A chunk hears of it only through a heartbeat, so it may easily finish first and
// report success. testsuite never lets that happen, so this step needs a server.

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/history"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep10_CancelOutlivesTheLastChunkOfARun(t *testing.T) {
	labtest.OnServer(t, "stop when cancelled", "workflow.go, chunk.go", func(step *labtest.Step, server *labtest.Server) {
		b := step.NewBank(sim.Config{Accounts: 40})
		server.StartWorker(sim.World{Bank: b})
		input := chunked.BatchInput{Period: period, ChunkSize: 10, ChunksPerRun: 2, Concurrency: oneChunkAtATime}

		// The run's last chunk has succeeded, and its result is held up on the way.
		var holding atomic.Bool
		deliver := make(chan struct{})
		step.AfterActivity(func(labtest.ActivityRun) {
			if b.Settled() == 20 && holding.CompareAndSwap(false, true) {
				select {
				case <-deliver:
				case <-server.Context.Done():
				}
			}
		})
		run := server.Start(chunked.InterestAccrualBatchChunked, input)
		server.Await("the second chunk to finish", holding.Load)
		if !step.Commands(chunkActivity)[0].Activity.WaitForCancellation {
			step.Failf("The chunk's options lack WaitForCancellation.\n\nA cancelled batch would show as closed while " +
				"its pool was still paying, until the next heartbeat told it to stop.")
		}
		cancelChunk(step, server, run)
		close(deliver)

		err := run.Wait(nil)
		if b.Settled() > 20 {
			step.Failf("The batch was cancelled as the last chunk of a run finished, at 20 accounts. It went on to %d.\n\n"+
				"The chunk returned no error, and continuing as new threw the request away. Check ctx.Err() first.", b.Settled())
		}
		checkCancelled(step, err)

		// Now in the middle of a chunk, for another period.
		input.Period = "2027-02"
		b.Hold(5)
		run = server.Start(chunked.InterestAccrualBatchChunked, input)
		server.Await("account 5 to start", func() bool { return b.Entry(input.Period, 5).Starts > 0 })
		step.Must(server.Client.CancelWorkflow(server.Context, run.ID, ""))

		checkCancelled(step, run.Wait(nil))
		if recorded, busy := b.Audit(input.Period).Failed, b.InFlight(); recorded > 0 || len(busy) > 0 {
			step.Failf("A cancelled batch has closed with %d failures recorded and %s in flight.\n\nA cancellation is "+
				"no account's fault, and a closed batch must have stopped paying.", recorded, sim.Accounts(busy))
		}

		// And with a chunk that fails after the request, which the server then does not retry.
		failing := make(chan struct{})
		step.BeforeActivity(func(_ context.Context, attempt labtest.ActivityRun) error {
			if attempt.Name != chunkActivity {
				return nil
			}
			<-failing
			return errors.New("the worker is stopping")
		})
		attempts := step.Runs(chunkActivity)
		run = server.Start(chunked.InterestAccrualBatchChunked, input)
		server.Await("a chunk to start", func() bool { return step.Runs(chunkActivity) > attempts })
		cancelChunk(step, server, run)
		close(failing)
		checkCancelled(step, run.Wait(nil))
	})
}

func cancelChunk(step *labtest.Step, server *labtest.Server, run *labtest.Run) {
	step.Must(server.Client.CancelWorkflow(server.Context, run.ID, ""))
	server.Await("the workflow to pass the cancellation on to its chunk", func() bool {
		return history.Count(run.Histories()...).ByType[enumspb.EVENT_TYPE_ACTIVITY_TASK_CANCEL_REQUESTED] > 0
	})
}

func checkCancelled(step *labtest.Step, err error) {
	switch {
	case err == nil:
		step.Failf("A batch that was cancelled halfway ended as Completed.\n\nWhoever reads that thinks every " +
			"customer was paid. Return the cancellation's error.")
	case !temporal.IsCanceledError(err):
		step.Failf("A cancelled batch ended as Failed, not as Canceled.\n\nSomebody will get an alert for it. " +
			"Return ctx.Err(), and not the chunk's own error, as it is or wrapped so that errors.As still finds it.")
	}
}
