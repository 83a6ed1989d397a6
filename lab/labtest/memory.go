package labtest

import (
	"errors"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/bank"
	"temporallab/lab/internal/stepreport"
	"temporallab/lab/sim"
)

// InMemory runs a step that needs no server. edit names the files to change.
//
// The body runs in a testing/synctest bubble: the clock is simulated, and moves
// only when every goroutine is blocked. A minute's wait takes no time, and
// synctest.Wait returns when the learner's code has done all that it can.
func InMemory(t *testing.T, title, edit string, body func(*Step)) {
	runStep(t, stepreport.InMemory, title, edit, func(s *Step) { s.InBubble(t, body) })
}

// InBubble runs the last part of a step as InMemory does. When body returns, the step has passed.
func (s *Step) InBubble(t *testing.T, body func(*Step)) {
	synctest.Test(t, func(*testing.T) {
		ended := make(chan struct{})
		go func() { // Failf ends its goroutine, which must not be synctest's own
			defer close(ended)
			defer s.recoverPanic()
			body(s)
		}()
		<-ended
		// The verdict is in before synctest can object to goroutines that are
		// left. A step that cares about those calls CheckNoLeaks.
		s.fail("")
	})
}

// Advance lets simulated time pass, and the learner's code catch up with it.
func (s *Step) Advance(d time.Duration) {
	<-time.After(d)
	synctest.Wait()
}

func (s *Step) suite() *testsuite.WorkflowTestSuite {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(logger())
	return &suite
}

// NewWorkflowEnv returns the SDK's test environment, watched by the kit, with
// what the learner's Register gives a worker. It runs one workflow.
//
// A callback given to its RegisterDelayedCallback fires once everything that
// can happen before that time has happened.
func (s *Step) NewWorkflowEnv(world sim.World) *testsuite.TestWorkflowEnvironment {
	env := s.NewBareWorkflowEnv()
	lesson.Register(env, world)
	return env
}

// NewBareWorkflowEnv is NewWorkflowEnv with nothing registered.
func (s *Step) NewBareWorkflowEnv() *testsuite.TestWorkflowEnvironment {
	env := s.suite().NewTestWorkflowEnvironment()
	env.SetWorkerOptions(worker.Options{Interceptors: []interceptor.WorkerInterceptor{s.probe}})
	env.SetTestTimeout(2 * time.Hour)
	env.RegisterDelayedCallback(func() {
		s.Failf("The workflow waits for something that never comes. The test skipped a year ahead, "+
			"and it was still waiting.\n\n%s", learnerPlacesNow())
	}, 365*24*time.Hour)
	return env
}

// NewActivityEnv returns the SDK's environment for one activity at a time,
// watched by the kit, with nothing registered.
func (s *Step) NewActivityEnv() *testsuite.TestActivityEnvironment {
	return s.suite().NewTestActivityEnvironment().SetWorkerOptions(worker.Options{Interceptors: []interceptor.WorkerInterceptor{s.probe}})
}

// Chain is what came of a workflow and the runs that it continued as.
type Chain[Input any] struct {
	Inputs []Input // of each run, the first included
	Result bank.Result
	Err    error
}

// RunChain runs a batch workflow in memory to its very end. testsuite stops at
// continue-as-new, so each run gets a new environment, which prepare, if it is
// not nil, may adjust first. Runs count from 0.
func RunChain[Input any](
	s *Step, world sim.World, batch func(workflow.Context, Input) (bank.Result, error), input Input,
	prepare func(run int, env *testsuite.TestWorkflowEnvironment),
) Chain[Input] {
	return followChain(s, batch, input, func(run int) *testsuite.TestWorkflowEnvironment {
		env := s.NewWorkflowEnv(world)
		if prepare != nil {
			prepare(run, env)
		}
		return env
	})
}

func followChain[Input any](
	s *Step, batch func(workflow.Context, Input) (bank.Result, error), input Input,
	newEnv func(run int) *testsuite.TestWorkflowEnvironment,
) Chain[Input] {
	chain := Chain[Input]{Inputs: []Input{input}}
	for run := 0; ; run++ {
		env := newEnv(run)
		env.ExecuteWorkflow(batch, chain.Inputs[run])

		var continued *workflow.ContinueAsNewError
		if !errors.As(env.GetWorkflowError(), &continued) {
			chain.Err = env.GetWorkflowResult(&chain.Result)
			return chain
		}
		s.stopIfOver()
		var next Input
		s.Must(converter.GetDefaultDataConverter().FromPayloads(continued.Input, &next))
		checkCarried(s, input, next, run+2)
		chain.Inputs = append(chain.Inputs, next)
	}
}

// checkCarried requires that a later run has every setting that the caller gave to the first.
func checkCarried[Input any](s *Step, first, later Input, run int) {
	had, has := reflect.ValueOf(convert[settings](s, first)), reflect.ValueOf(convert[settings](s, later))
	for i := range had.NumField() {
		if !had.Field(i).IsZero() && has.Field(i).IsZero() {
			s.Failf("The batch was started with a %s of %v, and the input of run %d has none.\n\nA new run knows only its input. "+
				"Change the input that you were given, and pass all of it on.", had.Type().Field(i).Name, had.Field(i), run)
		}
	}
}
