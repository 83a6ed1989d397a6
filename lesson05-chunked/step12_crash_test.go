package chunked_test

// A real worker process dies in the second chunk of the second run. The next one
// replays that run alone, gets the cursor from its input and its first chunk's
// result, and continues the second chunk from the last heartbeat.

import (
	"testing"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep12_AKilledWorkerRepeatsNoFinishedChunk(t *testing.T) {
	labtest.OnServer(t, "kill the worker", "crash.go, workflow.go, activities.go", func(step *labtest.Step, server *labtest.Server) {
		b := step.NewBank(sim.Config{Accounts: 55})
		b.Reject(4, 31, 50)
		b.Hold(33)
		world := sim.World{Bank: b}
		victim := server.SpawnWorker(world)
		input := chunked.BatchInput{Period: period, ChunkSize: 10, ChunksPerRun: 2, Concurrency: oneChunkAtATime}
		run := server.Start(chunked.InterestAccrualBatchChunked, input)
		server.Await("all of the fourth chunk but account 33", func() bool { return b.Settled() >= 39 })
		run.AwaitHeartbeat()
		step.CheckReplay(run.Histories()...) // as the next worker is about to

		victim.Kill()
		b.ReleaseAll()
		server.SpawnWorker(world)

		step.CheckLedger(b, period, resultOf(step, run))
		if again := startedAgain(b, append(span(0, 32), span(34, 54)...)); len(again) > 0 {
			step.Failf("Only account 33 was in flight at the crash, and the next worker also repeated %s.\n\nA worker's "+
				"memory dies with it. Progress must be in the history or in the heartbeat.", sim.Accounts(again))
		}
		runs := run.Histories()
		step.CheckReplay(runs...)
		step.CheckPrediction("AccountsBegunTwice", chunked.AccountsBegunTwice, len(startedAgain(b, span(0, 54))),
			"The input and the history say which chunks are done. The heartbeat says which accounts of the fourth are.")
		step.Logf("Killed in the fourth chunk: no account lost or credited twice, none repeated but the one in flight. "+
			"All %d runs replay.", len(runs))
	})
}
