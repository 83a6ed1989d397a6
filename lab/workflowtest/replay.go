package workflowtest

import (
	"errors"
	"fmt"

	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/history"
)

var errNoHistories = errors.New("workflowtest: no history was given, so nothing was checked")

// Replay runs the worker's workflow code against each history, as a worker does
// when it picks up a workflow that it has not cached. It calls no activity and
// needs no server. The error names the first history that does not replay.
//
// The SDK compares the order, kind and ID of commands. It does not compare
// their arguments or options.
func Replay(w Worker, histories ...history.Run) error {
	if len(histories) == 0 {
		return errNoHistories
	}
	replayer, err := worker.NewWorkflowReplayerWithOptions(worker.WorkflowReplayerOptions{
		DataConverter:               w.Client.DataConverter,
		FailureConverter:            w.Client.FailureConverter,
		ContextPropagators:          w.Client.ContextPropagators,
		Interceptors:                w.Options.Interceptors,
		DisableRegistrationAliasing: w.Options.DisableRegistrationAliasing,
		DisableDeadlockDetection:    true, // its one second is too short for a busy laptop
	})
	if err != nil {
		return err
	}
	var unused testsuite.WorkflowTestSuite
	w.Register(replayRegistry{replayer, unused.NewTestActivityEnvironment(), unused.NewTestWorkflowEnvironment()})
	for i, run := range histories {
		// Without the original IDs, a child's ID that is made from its parent's would differ.
		options := worker.ReplayWorkflowHistoryOptions{OriginalExecution: workflow.Execution{ID: run.WorkflowID, RunID: run.RunID}}
		if err := replayer.ReplayWorkflowHistoryWithOptions(connection(w.Client, "").Logger, run.History, options); err != nil {
			return fmt.Errorf("history %d of %d, of the workflow %q, does not replay: %w", i+1, len(histories), run.WorkflowID, err)
		}
	}
	return nil
}

// replayRegistry lets a whole worker's Register fill a replayer, which takes only workflows.
type replayRegistry struct {
	worker.WorkflowRegistry
	worker.ActivityRegistry
	worker.NexusServiceRegistry
}
