package labtest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.uber.org/goleak"

	"temporallab/lab/internal/stall"
	"temporallab/lab/internal/stepreport"
	"temporallab/lab/sim"
)

// patience is how long a step may go without progress: an account settled, or
// something that the step waited for. It is not a limit on the whole step, so
// a slow machine does not trip it.
const patience = 7 * time.Second

// Step is the running step. It is a require.TestingT, so testify's assertions
// take it in place of t. Its methods may be called from any goroutine.
type Step struct {
	heading heading
	probe   *probe
	failure chan string // takes the first; made outside any synctest bubble
	ticks   atomic.Int64
	before  goleak.Option

	waitingForKit atomic.Bool // and not for the learner's code, so it may take any time
	historyHidden atomic.Bool
	machineFault  atomic.Pointer[string]

	mu         sync.Mutex
	over       bool
	failed     bool // for the cleanups to read
	log        string
	banks      []*sim.Bank
	cleanups   []func()
	waitingFor string
	evidence   func() string // what a server step adds to its failure
	hooks      activityHooks
	continues  continueCount
}

// verdicts are the steps that have run so far, by number. Steps run one at a time.
var verdicts = map[int]bool{}

// runStep runs body on a goroutine of its own, so that the step can be
// failed, and left behind, wherever the learner's code has got stuck.
func runStep(t *testing.T, kind stepreport.Kind, title, edit string, body func(*Step)) {
	h := newHeading(t.Name(), kind, title, edit)
	if h.isStep() && h.Number == len(description.StepTests) && os.Getenv("LAB_ALL") == "" {
		// The learner's your_*_test.go come next. On code that fails a step they would only add noise, or hang.
		_ = flag.Set("test.failfast", "true") // the flag exists
	}
	for number, passed := range verdicts {
		if !passed && h.isStep() && os.Getenv("LAB_ALL") == "" {
			h.report(t, stepreport.Skipped)
			t.Skipf("step %d comes first", number)
		}
	}
	s := &Step{heading: h, failure: make(chan string, 1), before: goleak.IgnoreCurrent()}
	s.probe = newProbe(s.handle)
	announce(s.heading)

	done := make(chan struct{})
	go func() {
		defer close(done)
		defer s.recoverPanic()
		body(s)
	}()
	failure := s.await(done)
	if t.Failed() { // only the race detector fails t behind the step's back
		failure = explainRace()
	}

	s.mu.Lock()
	s.over, s.failed = true, failure != ""
	log, evidence, cleanups := s.log, s.evidence, s.cleanups
	s.mu.Unlock()
	if failure != "" && evidence != nil && s.machineFault.Load() == nil && !s.historyHidden.Load() {
		failure += "\n\n" + evidence()
	}
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup()
	}
	if h.isStep() {
		verdicts[h.Number] = failure == ""
	}
	switch fault := s.machineFault.Load(); {
	case failure == "":
		prepareLastStep(len(verdicts))
		announce(heading{}) // a crash in a later test is not this step's
		h.report(t, stepreport.Passed)
		_, _ = fmt.Fprint(t.Output(), log)
	case fault != nil:
		h.fail(t, stepreport.MachineFault, *fault)
	default:
		h.blaming(failure).fail(t, stepreport.Failed, failure)
	}
}

// await returns the step's failure, or "" if it passed.
func (s *Step) await(done <-chan struct{}) string {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	stalled := stall.Watch(ctx, func() int64 {
		if s.waitingForKit.Load() || debugging {
			s.ticks.Add(1)
		}
		return s.progress()
	}, func() time.Duration { return patience })
	select {
	case failure := <-s.failure:
		return failure
	case <-done:
		s.fail("")
		return <-s.failure
	case <-stalled:
		s.mu.Lock()
		defer s.mu.Unlock()
		return explainStall(s.waitingFor)
	}
}

func (s *Step) progress() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	progress := s.ticks.Load()
	for _, b := range s.banks {
		progress += int64(b.Settled())
	}
	return progress
}

func (s *Step) recoverPanic() {
	if value := recover(); value != nil {
		s.fail(explainPanic(fmt.Sprint(value), string(debug.Stack())))
	}
}

// fail records the verdict, unless there is one already. An empty one is a pass.
func (s *Step) fail(failure string) {
	select {
	case s.failure <- failure:
	default:
	}
}

// blameMachine fails the step for a reason that is not in the learner's code,
// such as a server that is missing or has died. lab does not keep that verdict.
//
// The message replaces any other failure, which is likely to be a result of
// this one, so a cleanup may still call it. Unlike Failf, it returns.
func (s *Step) blameMachine(format string, args ...any) {
	fault := fmt.Sprintf(format, args...)
	s.machineFault.CompareAndSwap(nil, &fault)
	s.fail(fault)
}

// stopIfOver ends a loop of the kit's that a failed step has left behind.
func (s *Step) stopIfOver() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.over {
		runtime.Goexit()
	}
}

func (s *Step) cleanup(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, f)
}

// Failf ends the step. Say what happened, then, after a blank line, why it
// matters. Paragraphs are wrapped; lines that start with a space are not.
func (s *Step) Failf(format string, args ...any) {
	s.fail(fmt.Sprintf(format, args...))
	runtime.Goexit()
}

// Must ends the step if err is not nil, and explains the SDK's errors.
func (s *Step) Must(err error) {
	if err != nil {
		s.probe.watchError(err)
		s.Failf("%s", explainError(err))
	}
}

// Errorf ends the step with the failure of a testify assertion.
func (s *Step) Errorf(format string, args ...any) {
	s.Failf("%s", explainAssertion(fmt.Sprintf(format, args...)))
}

// FailNow completes require.TestingT.
func (s *Step) FailNow() { s.Failf("An assertion failed.") }

// Logf reports what the step measured. go test shows it under -v, if the step passes.
func (s *Step) Logf(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log += wrap(fmt.Sprintf(format, args...)) + "\n"
}

// CheckContext fails the step unless a call to the outside world got its activity's context, or one made from it.
func (s *Step) CheckContext(ctx context.Context, call string) {
	if !activity.IsActivity(ctx) || ctx.Done() == nil {
		s.fail(call + " was called with a context that does not end when the activity's does.\n\nAfter a timeout or a " +
			"cancellation that call goes on, next to its own retry. Pass the activity's ctx, and not context.Background().")
	}
}

// NewBank returns a simulated bank. Its ledger's growth counts as progress.
func (s *Step) NewBank(config sim.Config) *sim.Bank {
	b := sim.NewBank(config)
	if s.heading.Kind == stepreport.InMemory { // a call from a worker process has another context
		b.Intercept(func(ctx context.Context, call sim.Call) error {
			s.CheckContext(ctx, "The bank's "+call.Method)
			return nil
		})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.banks = append(s.banks, b)
	return b
}
