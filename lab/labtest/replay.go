package labtest

import (
	"cmp"
	"errors"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/history"
	"temporallab/lab/internal/explain"
	"temporallab/lab/sim"
	"temporallab/lab/workflowtest"
)

// tryReplay runs the learner's workflow code against a history with the SDK's
// replayer, as a worker does when it picks up a workflow that it has not cached.
func (s *Step) tryReplay(run history.Run) error {
	defer s.waitFor("a replay")()
	err := workflowtest.Replay(workflowtest.Worker{
		// A probe of its own, so that a replay adds nothing to Commands.
		Options:  worker.Options{Interceptors: []interceptor.WorkerInterceptor{newProbe(s.handle)}},
		Register: func(r worker.Registry) { lesson.Register(r, sim.World{}) },
		Client:   client.Options{Logger: logger()},
	}, run)
	return cmp.Or(errors.Unwrap(err), err) // the SDK's own, since a step says which history it was
}

// CheckReplay ends the step unless every one of the histories replays.
func (s *Step) CheckReplay(runs ...history.Run) {
	for _, run := range runs {
		if err := s.tryReplay(run); err != nil {
			s.Failf("The history of %s does not replay. %s\n\nWorkflow code must decide the same way each time: "+
				"no map order, clock, random number or global variable. The SDK said:\n\n%s",
				run.WorkflowID, explain.Meaning(err.Error()), explain.Clip(explain.Plainly(err.Error()), 2*width))
		}
	}
}
