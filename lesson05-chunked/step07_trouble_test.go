package chunked_test

// There are two checkpoints. The history holds the finished chunks, and the
// heartbeat holds the progress within the running one. With both, a batch can
// survive any temporary trouble. Each incident here runs under your own timeouts
// and retry policy, in simulated time: an hour's outage takes milliseconds.

import (
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep07_TroubleThatPassesNeverFailsTheBatch(t *testing.T) {
	labtest.InMemory(t, "survive temporary trouble", "workflow.go, chunk.go, input.go, activities.go", func(step *labtest.Step) {
		input := chunked.BatchInput{ChunkSize: 40, ChunksPerRun: 2, Concurrency: 5}
		newBank := func() *sim.Bank { return step.NewBank(sim.Config{Accounts: 120, Latency: time.Second}) }
		run := func(incident sim.Incident) labtest.Outcome {
			return meet(step, newBank(), input, bank.Limits{}, incident)
		}

		const byTime = "Every stop, crash and outage uses up attempts. Limit the retries by time, not by a count."
		b := newBank()
		meet(step, b, input, bank.Limits{}, sim.Kill).MustFinish(byTime)
		if again := startedAgain(b, span(0, 49)); len(again) > 0 {
			step.Failf("A worker died after 60 accounts, in the middle of a chunk. The retry repeated %s, which had finished "+
				"seconds before.\n\nA chunk that starts again may never finish if workers often die. Give the pool the checkpoint "+
				"of the last attempt.", sim.Accounts(again))
		}
		run(sim.Deploys).MustFinish(byTime)

		drill(step).CheckTimeouts()
		b = newBank()
		b.When(50, func() { b.DownFor(time.Hour) })
		meet(step, b, input, bank.Limits{}, sim.Own("The bank is down for an hour, from the middle of a chunk.")).MustFinish(byTime).
			MustNotPauseOver(time.Hour+90*time.Second, "The batch must go on soon after the bank is back. Set a MaximumInterval.").
			MustNotBeRefusedOver(4000, "A bank that is down must get few calls. Let the waits between attempts grow.")

		drill(step).CheckInput()
		drill(step).CheckLongOutage()
		drill(step).CheckDeadWorker()
		drill(step).CheckRepeatedOutages()

		const hung = "The pool gives up on a call after the CallTimeout in its Limits. Pass the input's limits to it."
		meet(step, newBank(), input, bank.Limits{CallTimeout: 5 * time.Second}, sim.HungCall, sim.Own("The input's CallTimeout is 5s.")).
			MustFinish(hung).MustNotTakeOver(45*time.Second, hung)
	})
}
