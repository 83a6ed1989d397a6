package labtest

import (
	"context"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/internal/explain"
)

// ActivityRun is one attempt of an activity, in any of the step's workers.
type ActivityRun struct {
	Name    string
	Local   bool
	Attempt int
}

type activityHooks struct {
	runs   map[string]int
	before func(context.Context, ActivityRun) error
	after  func(ActivityRun)
}

// Runs returns how many attempts of an activity have started during the step.
func (s *Step) Runs(activity string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hooks.runs[activity]
}

// BeforeActivity calls hook before each attempt of any activity. The attempt
// waits for it, and fails with its error, if any, instead of running.
func (s *Step) BeforeActivity(hook func(context.Context, ActivityRun) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks.before = hook
}

type argsKey struct{}

// InputOf returns the input of the attempt that a BeforeActivity hook is called
// for, in an InMemory step. It is the zero value if the input has another type.
func InputOf[Input any](ctx context.Context) (input Input) {
	if args, _ := ctx.Value(argsKey{}).([]any); len(args) > 0 {
		input, _ = args[0].(Input)
	}
	return input
}

// AfterActivity calls hook when an attempt has returned, before the SDK learns of it.
func (s *Step) AfterActivity(hook func(ActivityRun)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks.after = hook
}

func (s *Step) activityStarting(ctx context.Context, run ActivityRun) error {
	s.mu.Lock()
	if s.hooks.runs == nil {
		s.hooks.runs = map[string]int{}
	}
	s.hooks.runs[run.Name]++
	hook := s.hooks.before
	s.mu.Unlock()
	if hook == nil {
		return nil
	}
	return hook(ctx, run)
}

func (s *Step) activityFinished(run ActivityRun) {
	s.mu.Lock()
	hook := s.hooks.after
	s.mu.Unlock()
	if hook != nil {
		hook(run)
	}
}

func (p *probe) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &activityInbound{ActivityInboundInterceptorBase: interceptor.ActivityInboundInterceptorBase{Next: next}, probe: p}
}

type activityInbound struct {
	interceptor.ActivityInboundInterceptorBase
	probe *probe
}

func (a *activityInbound) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	defer a.probe.watchPanic("Temporal takes an activity's panic for a failure, and retries it as it would any other.")
	info := activity.GetInfo(ctx)
	run := ActivityRun{Name: info.ActivityType.Name, Local: info.IsLocalActivity, Attempt: int(info.Attempt)}
	if err := a.probe.report(context.WithValue(ctx, argsKey{}, in.Args), Report{Starting: &run}); err != nil {
		a.probe.watchRetries(run, err)
		return nil, err
	}
	result, err := a.Next.ExecuteActivity(ctx, in)
	a.probe.watchError(err)
	a.probe.watchRetries(run, err)
	_ = a.probe.report(ctx, Report{Finished: &run})
	if a.probe.fastRetries {
		err = withoutRetryDelay(err)
	}
	return result, err
}

// withoutRetryDelay leaves the wait to the retry policy, which the probe has shortened.
func withoutRetryDelay(err error) error {
	converter := temporal.GetDefaultFailureConverter()
	failure := converter.ErrorToFailure(err)
	if failure.GetApplicationFailureInfo().GetNextRetryDelay() == nil {
		return err
	}
	failure.GetApplicationFailureInfo().NextRetryDelay = nil
	return converter.FailureToError(failure)
}

func (p *probe) watchRetries(run ActivityRun, err error) {
	const endless = 10 // where testsuite gives up on its own
	p.mu.Lock()
	place, unlimited := p.endless[run.Name]
	p.mu.Unlock()
	if err != nil && unlimited && run.Attempt >= endless {
		p.accident("%s has failed %d times, and the retries have no limit. It was started at %s, and last said:\n\n%s\n\n"+
			"By default Temporal retries for ever, so the workflow would never end and never fail. "+
			"Set ScheduleToCloseTimeout or MaximumAttempts, and mark an error that no retry fixes as non-retryable.",
			run.Name, run.Attempt, place, explain.Plainly(err.Error()))
	}
}
