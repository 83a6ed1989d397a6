package chunked_test

// A query reads a run's variables, and a signal waits in a channel until the run
// reads it. Neither outlives the run. So each run sets its handler again, and
// empties the channel into the next run's input before it continues as new.

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep08_PauseOutlivesTheRun(t *testing.T) {
	labtest.InMemory(t, "report progress, pause and resume", "control.go, workflow.go", func(step *labtest.Step) {
		const pause, resume = true, false
		input := chunked.BatchInput{Period: period, ChunkSize: 10, ChunksPerRun: 3}
		cases := []struct {
			during  int // the chunk: the third is the last of the first run
			signals []bool
			stops   []int // after how many accounts the batch must stand still
		}{
			{3, []bool{pause}, []int{30}},
			{2, []bool{pause}, []int{20}},
			{2, []bool{pause, resume}, nil},
			{3, []bool{pause, resume}, nil},
			{3, []bool{resume, pause}, []int{30}},
			{3, []bool{pause, resume, pause, pause}, []int{30}},
		}
		// A signal may have a workflow task to itself, or share one with the chunk's result.
		deliveries := []struct {
			how  string
			send func(*testsuite.TestWorkflowEnvironment, string, any)
		}{
			{"before its result", (*testsuite.TestWorkflowEnvironment).SignalWorkflow},
			{"together with its result", (*testsuite.TestWorkflowEnvironment).SignalWorkflowSkippingWorkflowTask},
		}
		for _, delivery := range deliveries {
			for _, c := range cases {
				b := step.NewBank(sim.Config{Accounts: 70})
				finished := (c.during - 1) * input.ChunkSize
				b.Hold(finished)
				var stops []int

				chain := runBatch(step, b, input, func(run int, env *testsuite.TestWorkflowEnvironment) {
					if run == 0 {
						env.RegisterDelayedCallback(func() {
							for _, signal := range c.signals {
								delivery.send(env, chunked.PauseSignal, signal)
							}
						}, time.Second)
						env.RegisterDelayedCallback(func() {
							checkProgress(step, env, "While a chunk is still running", finished, false)
							b.ReleaseAll()
						}, 2*time.Second)
					}
					// Only a batch that is paused lasts for hours. Pausing it again changes nothing.
					env.RegisterDelayedCallback(func() { env.SignalWorkflow(chunked.PauseSignal, pause) }, time.Hour)
					env.RegisterDelayedCallback(func() {
						stops = append(stops, b.Settled())
						checkProgress(step, env, "While the batch stands still", b.Settled(), true)
						env.SignalWorkflow(chunked.PauseSignal, resume)
					}, 2*time.Hour)
				})

				step.Must(chain.Err)
				if !slices.Equal(stops, c.stops) {
					step.Failf("The signals %v came during chunk %d of a run of 3, %s. The batch should have stood still "+
						"after %v accounts, and did after %v.\n\nThe last signal decides, and the next run knows only its input. "+
						"Read them all before each chunk and before continuing as new, on the workflow's own goroutine.",
						c.signals, c.during, delivery.how, c.stops, stops)
				}
				step.CheckLedger(b, period, chain.Result)
			}
		}

		input.Paused = true
		b := step.NewBank(sim.Config{Accounts: 70})
		chain := runBatch(step, b, input, func(_ int, env *testsuite.TestWorkflowEnvironment) {
			env.RegisterDelayedCallback(env.CancelWorkflow, time.Hour)
			env.RegisterDelayedCallback(func() {
				step.Failf("A paused batch was cancelled, and an hour later it is still waiting.\n\n" +
					"A channel's Receive takes no notice of cancellation. workflow.Await does.")
			}, 2*time.Hour)
		})
		if !temporal.IsCanceledError(chain.Err) || b.Calls() > 0 {
			step.Failf("A batch was started paused and then cancelled. It made %d calls to the bank, and its error is: %v\n\n"+
				"It should make none, and return the error that ended its wait.", b.Calls(), chain.Err)
		}
	})
}

func checkProgress(step *labtest.Step, env *testsuite.TestWorkflowEnvironment, when string, finished int, paused bool) {
	answer, err := env.QueryWorkflow(chunked.ProgressQuery)
	if err != nil {
		step.Failf("%s, the query %q gets no answer.\n\nEvery run must call workflow.SetQueryHandler before it "+
			"first waits for anything. The SDK said: %v", when, chunked.ProgressQuery, err)
	}
	var progress chunked.Progress
	step.Must(answer.Get(&progress))
	const format = "%d accounts, cursor %q, paused %v"
	got := fmt.Sprintf(format, progress.Totals.Total(), progress.Cursor, progress.Paused)
	if want := fmt.Sprintf(format, finished, sim.ID(finished-1), paused); got != want {
		step.Failf("%s, the query says:\n\n  got   %s\n  want  %s\n\nIt reports the finished chunks of all runs. Paused "+
			"means that no money is moving, not that a pause was asked for: somebody may take the bank down on its word.",
			when, got, want)
	}
}
