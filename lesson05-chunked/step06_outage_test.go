package chunked_test

// There are two checkpoints. The history holds the finished chunks, and the
// heartbeat holds the progress within the running one. A retry uses both. When the
// retries run out, the batch fails: an outage says nothing about any account.

import (
	"context"
	"testing"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep06_RetriesResumeAndThenGiveUp(t *testing.T) {
	labtest.InMemory(t, "retry a chunk, but not for ever", "workflow.go, activities.go", func(step *labtest.Step) {
		const always = 1_000_000
		input := chunked.BatchInput{Period: period, ChunkSize: 10, ChunksPerRun: 2}

		// Account 15 times out until its chunk's third attempt.
		b := step.NewBank(sim.Config{Accounts: 30})
		b.Fail(always, 15)
		step.BeforeActivity(func(_ context.Context, run labtest.ActivityRun) error {
			if run.Attempt == 3 {
				b.Fail(0, 15)
			}
			return nil
		})
		chain := runBatch(step, b, input, nil)

		options := step.Commands(chunkActivity)[0].Activity
		if options.ScheduleToCloseTimeout == 0 && (options.RetryPolicy == nil || options.RetryPolicy.MaximumAttempts == 0) {
			step.Failf("A chunk's retries have no limit.\n\nIf the bank stays down, the batch never ends and never " +
				"fails, so nobody is told. Set MaximumAttempts.")
		}
		if chain.Err != nil {
			step.Failf("The batch gave up on a chunk that would have succeeded at its third attempt.\n\nAmong 2,000 chunks, " +
				"some will meet a timeout or a deployment. Allow more attempts, and leave the pool's error retryable.")
		}
		step.CheckLedger(b, period, chain.Result)
		if again := startedAgain(b, append(span(0, 14), span(16, 29)...)); len(again) > 0 {
			step.Failf("Only account 15 was left to do, and the retry also repeated %s.\n\nA chunk that starts over may "+
				"never get through on a bad day. Give the pool the checkpoint of the last attempt.", labtest.Accounts(again))
		}

		outages := []struct {
			what  string
			begin func(*sim.Bank)
		}{
			{"the whole bank went down", func(b *sim.Bank) { b.SetDown(true) }},
			{"every account's call timed out", func(b *sim.Bank) { b.Fail(always, span(10, 29)...) }},
		}
		for _, outage := range outages {
			b := step.NewBank(sim.Config{Accounts: 30})
			step.BeforeActivity(func(context.Context, labtest.ActivityRun) error {
				if b.Settled() >= 10 {
					outage.begin(b)
				}
				return nil
			})

			chain := runBatch(step, b, input, nil)

			audit := b.Audit(period)
			if chain.Err == nil {
				step.Failf("After the first chunk %s, and the batch reported success with %d of 30 accounts credited.\n\n"+
					"An error is neither an empty page nor a chunk to skip. Return it.", outage.what, audit.Credited)
			}
			if audit.Failed > 0 {
				step.Failf("After the first chunk %s, and %d accounts were filed as failures.\n\nNothing is wrong "+
					"with them, and they are still owed their interest.", outage.what, audit.Failed)
			}
		}
	})
}
