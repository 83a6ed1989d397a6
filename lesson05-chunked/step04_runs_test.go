package chunked_test

// Continuing as new is not free. It is 5 events and an Action, and by default a server
// starts at most one run a second for a workflow ID. So a run takes several chunks,
// and ends at its limit, or sooner if the server says that its history is long.

import (
	"slices"
	"testing"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep04_ARunTakesSeveralChunks(t *testing.T) {
	labtest.InMemory(t, "take several chunks in a run", "workflow.go", func(step *labtest.Step) {
		// runsBeginAt runs 100 accounts in chunks of 10. The server suggests
		// continuing as new during the given chunk, if any.
		runsBeginAt := func(chunksPerRun, suggestDuring int) (accounts []int) {
			b := step.NewBank(sim.Config{Accounts: 100})
			input := chunked.BatchInput{Period: period, ChunkSize: 10, ChunksPerRun: chunksPerRun, Concurrency: oneChunkAtATime}
			chain := runBatch(step, b, input, func(run int, env *testsuite.TestWorkflowEnvironment) {
				accounts = append(accounts, b.Settled())
				env.SetOnActivityCompletedListener(func(*activity.Info, converter.EncodedValue, error) {
					if run == 0 && b.Settled() == suggestDuring*input.ChunkSize {
						env.SetContinueAsNewSuggested(true)
					}
				})
			})
			step.Must(chain.Err)
			step.CheckLedger(b, period, chain.Result)
			return accounts
		}

		const never = -1
		if got, want := runsBeginAt(3, never), []int{0, 30, 60, 90}; !slices.Equal(got, want) {
			step.Failf("With chunks of 10 and ChunksPerRun at 3, the runs began at these accounts:\n\n  got   %v\n  want  %v\n\n"+
				"At one chunk a run, a million accounts wait over half an hour for the server's one run a second.", got, want)
		}
		if got := runsBeginAt(0, never); len(got) > 2 {
			step.Failf("With ChunksPerRun left at 0, ten chunks took %d runs.\n\nUse the input that withDefaults returns.", len(got))
		}
		if got, want := runsBeginAt(1000, 4), []int{0, 40}; !slices.Equal(got, want) {
			step.Failf("The server suggested continuing as new during the fourth chunk of 10. The runs began at:\n\n"+
				"  got   %v\n  want  %v\n\nA limit is somebody's guess, and the server knows the history's real size. "+
				"Ask GetContinueAsNewSuggested after every chunk.", got, want)
		}
	})
}
