package chunked_test

// A batch can be no faster than accounts x latency / concurrency: its floor. One
// chunk at a time is far above it, because the last slow account of each chunk
// leaves the other slots empty. Chunks that run side by side each get a share of
// the slots, and any worker can take one. But they finish out of order.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep14_ChunksOverlap(t *testing.T) {
	labtest.InMemory(t, "let chunks overlap", "pager.go, chunk.go, workflow.go", func(step *labtest.Step) {
		nearTheFloor(step, sim.Config{Accounts: 7300, Spread: true},
			"A chunk waits for its slowest account. Run several at once, each with a share of the slots.")
		nearTheFloor(step, sim.Config{Accounts: 1000},
			"With only two chunks to run, each of them needs half of the slots.")
		listsWhileChunksRun(step)
		slowListDelaysNobody(step, 35*time.Second, chunked.BatchInput{ChunkSize: 20})
		slowListDelaysNobody(step, 4*time.Second, chunked.BatchInput{ChunkSize: 4, Concurrency: 1000})
		drill(step).CheckAnySize(50)
		firstChunkIsLast(step)
		oneChunkFails(step)
		pauseAtAnyMoment(step)
		pauseForRepairs(step)
		drill(step).CheckCancelling(30)
		drill(step).CheckRecovery(10)
		drill(step).CheckFailingTogether(30)
		drill(step).CheckOutageAtAnyCall("ListAccounts", 40)

		labtest.Seeds(6, func(random *rand.Rand) {
			b := step.NewBank(sim.Config{
				Accounts: 60 + random.IntN(140), Seed: random.Uint64(), Latency: time.Second, Spread: true, FailRate: 0.1,
			})
			input := chunked.BatchInput{ChunkSize: 15 + random.IntN(20), ChunksPerRun: 2 + random.IntN(8), Concurrency: 20 + random.IntN(60)}
			meet(step, b, input, bank.Limits{}, sim.Reach{Paged: true, Parallel: true}.Mixture(random)...).
				MustFinish("These incidents were chosen at random, for a batch whose chunks overlap.")
		})
	})
}

func nearTheFloor(step *labtest.Step, config sim.Config, advice string) {
	const concurrency = 100
	config.Latency = time.Second
	b := step.NewBank(config)
	outcome := meet(step, b, chunked.BatchInput{Concurrency: concurrency}, bank.Limits{}, sim.Own("Nothing goes wrong.")).MustFinish(advice)

	if b.Peak() > concurrency {
		step.Failf("%d accounts were in flight together, and the batch's Concurrency is %d.\n\n"+
			"That is the most for the whole batch. Share it between the chunks that run.", b.Peak(), concurrency)
	}
	floor := time.Duration(config.Accounts) * config.Latency / concurrency
	ratio := outcome.Took.Seconds() / floor.Seconds()
	step.Logf("%d accounts took %.2f times their floor.", config.Accounts, ratio)
	if ratio > 1.3 {
		step.Failf("%d accounts of %v, %d at a time, took %v. That is %.2f times the floor, and the limit is 1.3.\n\n%s",
			config.Accounts, config.Latency, concurrency, outcome.Took.Round(time.Second), ratio, advice)
	}
}

func listsWhileChunksRun(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 400, Latency: 10 * time.Second})
	b.SlowPages(time.Second)
	var overlapped atomic.Bool
	b.Observe(func(call sim.Call) {
		if call.Method == "ListAccounts" && len(b.InFlight()) > 0 {
			overlapped.Store(true)
		}
	})
	step.Must(runBatch(step, b, chunked.BatchInput{Period: period, ChunkSize: 20, Concurrency: 40}, nil).Err)
	if !overlapped.Load() {
		step.Failf("Every page was read while no account was in flight.\n\nThe bank is idle for each slow page. " +
			"Start the chunks, list the next accounts, and only then wait for the chunks.")
	}
}

func slowListDelaysNobody(step *labtest.Step, perPage time.Duration, input chunked.BatchInput) {
	b := step.NewBank(sim.Config{Accounts: 200})
	var paidEarly atomic.Bool
	check := time.AfterFunc(2*time.Minute, func() { paidEarly.Store(b.Settled() > 0) })
	defer check.Stop()
	const advice = "Do not wait for many slow pages before the first chunk starts. workflow.Now says how long the list has taken."
	meet(step, b, input, bank.Limits{}, sim.SlowPage.For(perPage)).MustFinish(advice)
	if !paidEarly.Load() {
		step.Failf("Each page takes %v, and after 2 minutes nobody was paid.\n\n%s", perPage, advice)
	}
}

// oneChunkFails lets the second of four chunks fail, while the others still have work to do.
func oneChunkFails(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 800, Latency: 10 * time.Second})
	b.Reject(205)
	b.Intercept(func(_ context.Context, call sim.Call) error {
		if call.Method == "RecordFailure" {
			return errors.New("permission denied")
		}
		return nil
	})
	meet(step, b, chunked.BatchInput{ChunkSize: 200, Concurrency: 40}, bank.Limits{},
		sim.Own("RecordFailure is broken, and an account of the second chunk is rejected.")).
		MustFail("permission denied", "Keep the first error. Those that follow may only be its results.")
}

// pauseAtAnyMoment pauses a batch while it lists pages, runs chunks or continues as new.
func pauseAtAnyMoment(step *labtest.Step) {
	for after := 700 * time.Millisecond; after < 20*time.Second; after += 2 * time.Second {
		b := step.NewBank(sim.Config{Accounts: 100, Latency: 3 * time.Second, FailRate: 0.1})
		b.SlowPages(2 * time.Second)
		var calls int
		input := chunked.BatchInput{Period: period, ChunkSize: 10, ChunksPerRun: 4, Concurrency: 30}
		labtest.MeetWith(step, b, chunked.InterestAccrualBatchChunked, func() chunked.BatchInput { return input }, []labtest.Action{
			{After: after, Do: func(env *testsuite.TestWorkflowEnvironment) { env.SignalWorkflow(chunked.PauseSignal, pause) }},
			{After: after + 25*time.Second, Do: func(*testsuite.TestWorkflowEnvironment) { calls = b.Calls() }},
			{After: time.Hour, Do: func(env *testsuite.TestWorkflowEnvironment) {
				if b.Calls() > calls {
					step.Failf("The batch was paused after %v, and went on calling the bank.", after)
				}
				checkProgress(step, env, "An hour after a pause", b.Settled(), true)
				env.SignalWorkflow(chunked.PauseSignal, resume)
			}},
		}, sim.Own(fmt.Sprintf("Each page takes 2 seconds. The batch is paused after %v, for an hour.", after))).
			MustFinish("A pause can come at any moment.").
			MustTakeAtLeast(time.Hour, "It must wait for the resume before it starts another chunk.")
	}
}

// pauseForRepairs shuts the bank down as soon as the query says that the batch is paused.
func pauseForRepairs(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 200, Latency: time.Second})
	b.SlowPages(10 * time.Second)
	var repairing atomic.Bool
	b.Observe(func(call sim.Call) {
		if repairing.Load() {
			step.Failf("The query said that the batch was paused, so the bank was shut down for repairs. The batch then called %s.\n\n"+
				"A page that is being listed is work too. Wait for it, or cancel it, before you say Paused.", call.Method)
		}
	})
	actions := []labtest.Action{
		{After: 45 * time.Second, Do: func(env *testsuite.TestWorkflowEnvironment) { env.SignalWorkflow(chunked.PauseSignal, pause) }},
		{After: time.Hour, Do: func(env *testsuite.TestWorkflowEnvironment) {
			repairing.Store(false)
			b.SetDown(false)
			env.SignalWorkflow(chunked.PauseSignal, resume)
		}},
	}
	for after := 46 * time.Second; after < 2*time.Minute; after += 3 * time.Second {
		actions = append(actions, labtest.Action{After: after, Do: func(env *testsuite.TestWorkflowEnvironment) {
			var progress chunked.Progress
			if answer, err := env.QueryWorkflow(chunked.ProgressQuery); err == nil && answer.Get(&progress) == nil && progress.Paused {
				repairing.Store(true)
				b.SetDown(true)
			}
		}})
	}
	input := labtest.With(step, chunked.BatchInput{Period: period, ChunkSize: 10, Concurrency: 30}, bank.Limits{Deadline: 10 * time.Minute})
	labtest.MeetWith(step, b, chunked.InterestAccrualBatchChunked, func() chunked.BatchInput { return input }, actions,
		sim.Own("The batch is paused for an hour, and the bank is down meanwhile. The input's Deadline is 10 minutes.")).
		MustFinish("A pause does not count towards the Deadline.")
}

// firstChunkIsLast holds account 0 while later chunks finish, and asks for a pause meanwhile.
func firstChunkIsLast(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 2000, Latency: time.Second})
	b.Hold(0)
	input := chunked.BatchInput{Period: period, ChunkSize: 50}
	chain := runBatch(step, b, input, func(run int, env *testsuite.TestWorkflowEnvironment) {
		if run > 0 {
			return
		}
		env.RegisterDelayedCallback(func() { env.SignalWorkflow(chunked.PauseSignal, pause) }, 2*time.Second)
		env.RegisterDelayedCallback(func() {
			var progress chunked.Progress
			answer, err := env.QueryWorkflow(chunked.ProgressQuery)
			step.Must(err)
			step.Must(answer.Get(&progress))
			if progress.Cursor != "" || progress.Totals.Total() > 0 || progress.Paused {
				step.Failf("Account 0 is still in flight, and the query says: cursor %q, %d accounts, paused %v.\n\n"+
					"Whoever restarts from that cursor never pays account 0. Move the cursor and the totals only past "+
					"chunks that have all succeeded. Paused means that no chunk is running.", progress.Cursor, progress.Totals.Total(), progress.Paused)
			}
			b.Release(0)
		}, 30*time.Second)
		env.RegisterDelayedCallback(func() {
			checkProgress(step, env, "An hour after a pause", b.Settled(), true)
			env.SignalWorkflow(chunked.PauseSignal, resume)
		}, time.Hour)
	})
	step.Must(chain.Err)
	step.CheckLedger(b, period, chain.Result)
}
