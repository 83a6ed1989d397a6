package chunked_test

// A query reads a run's variables, and a signal waits in a channel until the run
// reads it. Both end with the run. So each run sets its handler again, and
// empties the channel into the next run's input before it continues as new.

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

const pause, resume = true, false

// pauseCase is some signals, sent during a chunk of the first run. That run has three.
type pauseCase struct {
	during  int
	signals []bool
	stops   string // when the batch must be paused
}

func TestStep09_PauseOutlivesTheRun(t *testing.T) {
	labtest.InMemory(t, "report progress, pause and resume", "control.go, workflow.go", func(step *labtest.Step) {
		for _, withResult := range []bool{false, true} {
			for _, c := range []pauseCase{
				{3, []bool{pause}, "after 30 accounts"},
				{2, []bool{pause}, "after 20 accounts"},
				{2, []bool{pause, resume}, "never"},
				{3, []bool{pause, resume}, "never"},
				{3, []bool{resume, pause}, "after 30 accounts"},
				{3, []bool{pause, resume, pause, pause}, "after 30 accounts"},
			} {
				checkPause(step, c, withResult)
			}
		}
		checkPauseWhileListing(step)
		checkLongPause(step)
		checkNoSignalIsLeft(step)

		b := step.NewBank(sim.Config{Accounts: 70})
		chain := runBatch(step, b, chunked.BatchInput{Period: period, Paused: true}, func(_ int, env *testsuite.TestWorkflowEnvironment) {
			env.RegisterDelayedCallback(env.CancelWorkflow, time.Hour)
			env.RegisterDelayedCallback(func() {
				step.Failf("A paused batch was cancelled, and an hour later it is still waiting.\n\n" +
					"A channel's Receive does not notice cancellation. workflow.Await does.")
			}, 2*time.Hour)
		})
		if !temporal.IsCanceledError(chain.Err) || b.Calls() > 0 {
			step.Failf("A batch was started paused and then cancelled. It made %d calls to the bank, and its error is: %v\n\n"+
				"It should make none, and return the error that ended its wait.", b.Calls(), chain.Err)
		}
	})
}

// checkPause sends each signal in a workflow task of its own or, withResult, all
// of them in the task that brings the chunk's result, as a busy worker gets them.
func checkPause(step *labtest.Step, c pauseCase, withResult bool) {
	input := chunked.BatchInput{Period: period, ChunkSize: 10, ChunksPerRun: 3, Concurrency: oneChunkAtATime}
	finished := (c.during - 1) * input.ChunkSize
	b := step.NewBank(sim.Config{Accounts: 70})
	b.Hold(finished)
	when := "before its result"
	var stops []string
	var stoodAt int

	chain := runBatch(step, b, input, func(run int, env *testsuite.TestWorkflowEnvironment) {
		sendAll := func(send func(string, any)) {
			for _, signal := range c.signals {
				send(chunked.PauseSignal, signal)
			}
		}
		if run == 0 {
			if !withResult {
				env.RegisterDelayedCallback(func() { sendAll(env.SignalWorkflow) }, time.Second)
			}
			env.RegisterDelayedCallback(func() {
				checkProgress(step, env, "While a chunk is still running", finished, false)
				if withResult {
					when = "together with its result"
					sendAll(env.SignalWorkflowSkippingWorkflowTask)
				}
				b.ReleaseAll()
			}, 2*time.Second)
		}
		// Only a batch that is paused lasts for hours. Pausing it again changes nothing.
		env.RegisterDelayedCallback(func() {
			stoodAt = b.Settled()
			env.SignalWorkflow(chunked.PauseSignal, pause)
		}, time.Hour)
		env.RegisterDelayedCallback(func() {
			if b.Settled() != stoodAt {
				step.Failf("A second pause came while the batch was paused, and it ran another chunk.\n\n" +
					"Not every signal is a resume. After each, look at Paused again.")
			}
			stops = append(stops, fmt.Sprintf("after %d accounts", b.Settled()))
			checkProgress(step, env, "While the batch is paused", b.Settled(), true)
			env.SignalWorkflow(chunked.PauseSignal, resume)
		}, 2*time.Hour)
	})

	step.Must(chain.Err)
	if got := cmp.Or(strings.Join(stops, " and "), "never"); got != c.stops {
		step.Failf("The signals %v (true is pause) came during chunk %d of a run of 3, %s. When did the batch "+
			"pause?\n\n  got   %s\n  want  %s\n\nThe last signal decides, and the next run knows only its input. "+
			"Read them all before each chunk and before continuing as new. Another goroutine may not get its turn in time.",
			c.signals, c.during, when, got, c.stops)
	}
	step.CheckLedger(b, period, chain.Result)
}

// checkPauseWhileListing pauses a batch that waits for its first page, so that no chunk is running.
func checkPauseWhileListing(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 20})
	b.SlowPages(5 * time.Second)
	input := chunked.BatchInput{Period: period, ChunkSize: 10, Concurrency: oneChunkAtATime}
	chain := runBatch(step, b, input, func(_ int, env *testsuite.TestWorkflowEnvironment) {
		env.RegisterDelayedCallback(func() { env.SignalWorkflow(chunked.PauseSignal, pause) }, time.Second)
		env.RegisterDelayedCallback(func() {
			if b.Settled() > 0 && listsPagesApart() {
				step.Failf("A pause came while the batch was waiting for a page. It then started a chunk, and paid %d accounts.\n\n"+
					"People pause when the bank is slow. Read the signals just before a chunk starts, and wait for nothing in between.", b.Settled())
			}
			env.SignalWorkflow(chunked.PauseSignal, resume)
		}, time.Hour)
	})
	step.Must(chain.Err)
	step.CheckLedger(b, period, chain.Result)
}

// checkLongPause pauses the third run of a chain for most of a year, and types some wrong signals meanwhile.
func checkLongPause(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 90, FailRate: 0.2})
	b.Hold(40)
	input := chunked.BatchInput{Period: period, ChunkSize: 10, ChunksPerRun: 2, Concurrency: oneChunkAtATime}
	resumed := false
	chain := runBatch(step, b, input, func(run int, env *testsuite.TestWorkflowEnvironment) {
		if run != 2 {
			return
		}
		env.RegisterDelayedCallback(func() {
			env.SignalWorkflow(chunked.PauseSignal, pause)
			env.RegisterDelayedCallback(b.ReleaseAll, time.Second)
		}, time.Second)
		env.RegisterDelayedCallback(func() { env.SignalWorkflow(chunked.PauseSignal, "resume") }, time.Hour)
		env.RegisterDelayedCallback(func() { env.SignalWorkflow(chunked.PauseSignal, nil) }, 2*time.Hour)
		env.RegisterDelayedCallback(func() {
			checkProgress(step, env, "After a long pause in the third run", 50, true)
			resumed = true
			env.SignalWorkflow(chunked.PauseSignal, resume)
		}, 300*24*time.Hour)
	})
	if !resumed {
		step.Failf("The third run of a batch was paused, and the batch went on or ended before anybody resumed it.\n\nSomebody " +
			"may be repairing the bank. A pause has no time limit, and a signal that is not a bool changes nothing. " +
			"This step sends a string, and a null. A null decodes as false, unless you receive it into a *bool.")
	}
	step.Must(chain.Err)
	step.CheckLedger(b, period, chain.Result)
}

// checkNoSignalIsLeft sends a signal whenever the workflow waits for anything, and looks at the channel as each run ends.
func checkNoSignalIsLeft(step *labtest.Step) {
	b := step.NewBank(sim.Config{Accounts: 50})
	watched := func(ctx workflow.Context, input chunked.BatchInput) (bank.Result, error) {
		result, err := chunked.InterestAccrualBatchChunked(ctx, input)
		if workflow.IsContinueAsNewError(err) && workflow.GetSignalChannel(ctx, chunked.PauseSignal).Len() > 0 {
			return result, errSignalLeft
		}
		return result, err
	}
	input := chunked.BatchInput{Period: period, ChunkSize: 10, ChunksPerRun: 2, Concurrency: oneChunkAtATime}
	chain := labtest.RunChain(step, sim.World{Bank: b}, watched, input, func(_ int, env *testsuite.TestWorkflowEnvironment) {
		send := func() { env.SignalWorkflowSkippingWorkflowTask(chunked.PauseSignal, resume) }
		step.AfterActivity(func(labtest.ActivityRun) { send() })
		env.SetOnTimerScheduledListener(func(string, time.Duration) { send() })
	})
	step.AfterActivity(nil)
	if chain.Err != nil && strings.Contains(chain.Err.Error(), errSignalLeft.Error()) {
		step.Failf("A run continued as new with a signal still in its channel, so that signal is lost.\n\nSignals arrive whenever " +
			"the workflow waits, for an activity or for a timer. Read them last of all, and wait for nothing after that.")
	}
	step.Must(chain.Err)
}

var errSignalLeft = errors.New("a signal is left")

func checkProgress(step *labtest.Step, env *testsuite.TestWorkflowEnvironment, when string, finished int, paused bool) {
	answer, err := env.QueryWorkflow(chunked.ProgressQuery)
	if err != nil {
		said, _, _ := strings.Cut(err.Error(), ", stack trace")
		step.Failf("%s, the query %q gets no answer.\n\nEvery run must call workflow.SetQueryHandler before it "+
			"first waits for anything, and the handler may only read variables. The SDK said: %s", when, chunked.ProgressQuery, said)
	}
	var progress chunked.Progress
	step.Must(answer.Get(&progress))
	const format = "%d accounts, cursor %q, paused %v"
	got := fmt.Sprintf(format, progress.Totals.Total(), progress.Cursor, progress.Paused)
	cursor := ""
	if finished > 0 {
		cursor = sim.ID(finished - 1)
	}
	if want := fmt.Sprintf(format, finished, cursor, paused); got != want {
		step.Failf("%s, the query says:\n\n  got   %s\n  want  %s\n\nIt reports the finished chunks of all runs. Paused "+
			"means that no money is moving, not that a pause was asked for: somebody may trust it, and shut the bank down.",
			when, got, want)
	}
}
