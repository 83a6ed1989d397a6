package pool_test

// Here a real worker process is killed with accounts finishing out of order,
// and in a second batch one is stopped as a deployment would. Only the heartbeats
// that the SDK has sent survive a kill, so its throttle matters.

import (
	"slices"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	pool "temporallab/lesson04-goroutine-batch"
)

func TestStep16_AKilledWorkerLosesNothing(t *testing.T) {
	labtest.OnServer(t, "kill the worker", "worker.go", func(step *labtest.Step, server *labtest.Server) {
		checkWorkerOptions(step)

		interruptBatch(step, server, "kill", func(worker *labtest.Process, _ *sim.Bank) { worker.Kill() })
		interruptBatch(step, server, "stop", func(worker *labtest.Process, b *sim.Bank) { worker.Stop(b.ReleaseAll) })
	})
}

// interruptBatch ends a worker halfway through a batch, and has another finish it.
func interruptBatch(step *labtest.Step, server *labtest.Server, how string, end func(*labtest.Process, *sim.Bank)) {
	const concurrency = 100
	b := step.NewBank(sim.Config{Accounts: 1000, Latency: 10 * time.Millisecond})
	for n := 0; n < 500; n += 50 {
		b.Hold(n) // every 50th account is slow
	}
	b.Hold(between(500, 1000)...)
	first := server.SpawnWorker(sim.World{Bank: b})
	run := server.Start(pool.InterestAccrualBatchGoroutines, inputFor(b, concurrency))
	server.Await("490 accounts to finish", func() bool { return b.Settled() == 490 && len(b.InFlight()) == concurrency })
	run.AwaitHeartbeat()
	checkpointed := slices.DeleteFunc(between(0, 500), func(n int) bool { return n%50 == 0 })

	end(first, b)

	b.ReleaseAll()
	second := server.SpawnWorker(sim.World{Bank: b})
	var result bank.Result
	step.Must(run.Wait(&result))
	second.Stop(nil)
	step.CheckLedger(b, period, result)
	audit := b.Audit(period)
	// What finishes during a stop may be repeated: the SDK can drop its very last heartbeat.
	if again := slices.DeleteFunc(checkpointed, func(n int) bool { return b.Entry(period, n).Starts == 1 }); len(again) > 0 {
		step.Failf("A checkpoint with 490 accounts done had reached the server before the %s, and still the next "+
			"worker did %s again.", how, sim.Accounts(again))
	}
	step.CheckReplay(run.Histories()...)
	step.Logf("After a %s: %d credited, %d lost, %d credited twice, %d repeated.",
		how, audit.Credited, len(audit.Lost), len(audit.CreditedTwice), len(audit.Repeated))
}

// checkWorkerOptions reads what is declared, since no test can wait 24 seconds.
func checkWorkerOptions(step *labtest.Step) {
	options := pool.WorkerOptions()
	if throttle := options.MaxHeartbeatThrottleInterval; throttle == 0 || throttle > 10*time.Second {
		step.Failf("Your worker leaves the SDK to throttle heartbeats for too long. By default it sends one, and the " +
			"next after 80%% of the heartbeat timeout: 24 seconds of 30.\n\nA batch that is killed before then starts again " +
			"from nothing, even with a good checkpoint. Set MaxHeartbeatThrottleInterval.")
	}
}
