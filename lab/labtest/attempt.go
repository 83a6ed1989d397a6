package labtest

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing/synctest"
	"time"

	commonpb "go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/sim"
)

// Attempt is one attempt of an activity, running by itself in the SDK's
// TestActivityEnvironment. It is for InMemory steps. Each method that acts on
// it returns once the learner's code has done all that it can in no time.
type Attempt struct {
	step    *Step
	restart func(number int32, details *commonpb.Payloads) *Attempt
	number  int32
	cancel  context.CancelFunc
	stop    chan struct{}
	ended   chan struct{}
	value   converter.EncodedValue
	err     error

	mu         sync.Mutex
	crashed    bool
	details    *commonpb.Payloads // the last heartbeat's, or the previous attempt's
	heartbeats []Heartbeat
	meanwhile  func() // runs inside the next RecordHeartbeat
}

// Heartbeat is a call to RecordHeartbeat, before the SDK throttles it.
type Heartbeat struct {
	At      time.Time
	Details string // as JSON
}

// StartActivity starts the first attempt of an activity that the learner's
// Register gives a worker. name is the activity's function or method name.
func (s *Step) StartActivity(world sim.World, name string, args ...any) *Attempt {
	var start func(int32, *commonpb.Payloads) *Attempt
	start = func(number int32, details *commonpb.Payloads) *Attempt {
		ctx, cancel := context.WithCancel(context.Background())
		a := &Attempt{step: s, restart: start, number: number, details: details, cancel: cancel,
			stop: make(chan struct{}), ended: make(chan struct{})}

		ctx = withTap(ctx, tap{attempt: number, heartbeatTimeout: time.Minute, previous: details, stopping: a.stop, record: a.record, inspect: a.inspect})
		env := s.suite().NewTestActivityEnvironment()
		env.SetWorkerOptions(worker.Options{
			BackgroundActivityContext: ctx,
			Interceptors:              []interceptor.WorkerInterceptor{s.probe, &tapInterceptor{}},
		})
		lesson.Register(registry{ActivityRegistry: env, WorkflowRegistry: worker.NewWorkflowReplayer()}, world)
		go func() {
			defer close(a.ended)
			defer s.recoverPanic()
			a.value, a.err = env.ExecuteActivity(name, args...)
		}()
		synctest.Wait()
		return a
	}
	return start(1, nil)
}

// CheckCancelledAtOnce requires an error from an activity whose context ends before it has done anything.
func (s *Step) CheckCancelledAtOnce(world sim.World, name string, args ...any) {
	s.BeforeActivity(func(ctx context.Context, _ ActivityRun) error {
		<-ctx.Done()
		return nil
	})
	defer s.BeforeActivity(nil)
	attempt := s.StartActivity(world, name, args...)
	attempt.Cancel()
	err := attempt.Wait(nil)
	if failed, ok := errors.AsType[*temporal.ApplicationError](err); ok && failed.NonRetryable() {
		s.Failf("The context of %s ended, and it returned a non-retryable error.\n\nThat also happens when its worker stops, so a "+
			"deployment would fail the work for good. Mark only the errors that you know to be final.", name)
	}
	if err == nil {
		s.Failf("%s was cancelled before it had begun its work, and reported success.\n\nTemporal then treats the work "+
			"as done, and never retries it. Wherever you stop because ctx has ended, return an error.", name)
	}
}

// registry makes a worker.Registry out of something that takes only half.
type registry struct {
	worker.ActivityRegistry
	worker.WorkflowRegistry
	worker.NexusServiceRegistry
}

// Ended reports whether the activity has returned.
func (a *Attempt) Ended() bool {
	select {
	case <-a.ended:
		return true
	default:
		return false
	}
}

// Wait lets simulated time pass until the activity returns, and decodes its
// result into the pointer, which may be nil.
func (a *Attempt) Wait(result any) error {
	// Just short of the deadline that testsuite gives every attempt.
	const hung = 9 * time.Minute
	select {
	case <-a.ended:
	case <-time.After(hung):
		a.step.Failf("The activity hangs: after %v of simulated time it has not returned.\n\n%s", hung, learnerPlacesNow())
	}
	if a.err != nil || result == nil {
		return a.err
	}
	return a.value.Get(result)
}

// Cancel cancels the activity's context, as the SDK does when the workflow is
// cancelled or the attempt has timed out.
func (a *Attempt) Cancel() {
	a.cancel()
	synctest.Wait()
}

// StopWorker closes the channel of activity.GetWorkerStopChannel.
func (a *Attempt) StopWorker() {
	close(a.stop)
	synctest.Wait()
}

// Crash ends the attempt as its worker's death would: no later heartbeat counts.
func (a *Attempt) Crash() {
	a.mu.Lock()
	a.crashed = true
	a.mu.Unlock()
	a.Cancel()
}

// Retry starts the next attempt, with the details of the last heartbeat.
func (a *Attempt) Retry() *Attempt {
	a.mu.Lock()
	details := a.details
	a.mu.Unlock()
	return a.restart(a.number+1, details)
}

// Heartbeats returns the attempt's heartbeats so far. One that was recorded on
// a cancelled context is left out, since the SDK cannot be relied on to send it.
func (a *Attempt) Heartbeats() []Heartbeat {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.heartbeats)
}

func (a *Attempt) record(details *commonpb.Payloads) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.crashed {
		a.details = details
		text := strings.Join(converter.GetDefaultDataConverter().ToStrings(details), ",")
		a.heartbeats = append(a.heartbeats, Heartbeat{At: time.Now(), Details: text})
	}
}

// DuringNextHeartbeat calls act inside the next RecordHeartbeat, and ends the step if the details then change.
func (a *Attempt) DuringNextHeartbeat(act func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.meanwhile = act
}

func (a *Attempt) inspect(details []any) {
	a.mu.Lock()
	act := a.meanwhile
	a.meanwhile = nil
	a.mu.Unlock()
	if act == nil {
		return
	}
	before, _ := json.Marshal(details) // RecordHeartbeat reports what cannot be encoded
	act()
	for range 1000 { // not synctest.Wait: the others may rightly wait for a lock that the caller holds
		runtime.Gosched()
	}
	if after, _ := json.Marshal(details); !slices.Equal(before, after) {
		a.step.fail("A heartbeat's details changed while the SDK was encoding them.\n\nA copy of a struct still shares its slices and " +
			"maps with the pool. The heartbeat can then show an account as finished, and not count it. Clone them under the lock.")
	}
}
