package labtest

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/internal/explain"
)

// Command is an activity or a child that workflow code asked for, with the
// options as the learner declared them. Exactly one of the three is set.
type Command struct {
	Name     string
	Args     []any
	Activity *workflow.ActivityOptions
	Local    *workflow.LocalActivityOptions
	Child    *workflow.ChildWorkflowOptions
}

// Commands returns what workflows in this process have asked for during the
// step, in order, and without the repeats of a replay. Given names, it returns
// only the commands that have one of them.
func (s *Step) Commands(names ...string) []Command {
	s.probe.mu.Lock()
	defer s.probe.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.probe.commands), func(c Command) bool {
		return len(names) > 0 && !slices.Contains(names, c.Name)
	})
}

func (p *probe) InterceptWorkflow(_ workflow.Context, next interceptor.WorkflowInboundInterceptor) interceptor.WorkflowInboundInterceptor {
	return &workflowInbound{WorkflowInboundInterceptorBase: interceptor.WorkflowInboundInterceptorBase{Next: next}, probe: p}
}

type workflowInbound struct {
	interceptor.WorkflowInboundInterceptorBase
	probe *probe
}

func (w *workflowInbound) Init(next interceptor.WorkflowOutboundInterceptor) error {
	return w.Next.Init(&workflowOutbound{WorkflowOutboundInterceptorBase: interceptor.WorkflowOutboundInterceptorBase{Next: next}, probe: w.probe})
}

//workflowcheck:ignore
func (w *workflowInbound) ExecuteWorkflow(ctx workflow.Context, in *interceptor.ExecuteWorkflowInput) (any, error) {
	defer w.probe.watchPanic(explain.StuckWorkflow)
	result, err := w.Next.ExecuteWorkflow(ctx, in)
	w.probe.watchError(err)
	return result, err
}

type workflowOutbound struct {
	interceptor.WorkflowOutboundInterceptorBase
	probe *probe
}

//workflowcheck:ignore
func (w *workflowOutbound) ExecuteActivity(ctx workflow.Context, name string, args ...any) workflow.Future {
	options := workflow.GetActivityOptions(ctx)
	w.record(ctx, Command{Name: name, Args: args, Activity: &options}, options.StartToCloseTimeout, options.ScheduleToCloseTimeout, options.RetryPolicy)

	// Always a copy, because testsuite writes its defaults into the policy.
	var policy temporal.RetryPolicy
	if options.RetryPolicy != nil {
		policy = *options.RetryPolicy
	}
	if w.probe.fastRetries {
		policy.InitialInterval, policy.MaximumInterval = 10*time.Millisecond, 10*time.Millisecond
		if options.ScheduleToCloseTimeout > 0 && policy.MaximumAttempts == 0 {
			policy.MaximumAttempts = 10 // as in testsuite: no step can wait for a deadline
		}
	}
	return w.Next.ExecuteActivity(workflow.WithRetryPolicy(ctx, policy), name, args...)
}

//workflowcheck:ignore
func (w *workflowOutbound) ExecuteLocalActivity(ctx workflow.Context, name string, args ...any) workflow.Future {
	options := workflow.GetLocalActivityOptions(ctx)
	w.record(ctx, Command{Name: name, Args: args, Local: &options}, options.StartToCloseTimeout, options.ScheduleToCloseTimeout, options.RetryPolicy)
	return w.Next.ExecuteLocalActivity(ctx, name, args...)
}

//workflowcheck:ignore
func (w *workflowOutbound) ExecuteChildWorkflow(ctx workflow.Context, name string, args ...any) workflow.ChildWorkflowFuture {
	options := workflow.GetChildWorkflowOptions(ctx)
	w.record(ctx, Command{Name: name, Args: args, Child: &options}, 0, 0, nil)
	if options.WorkflowTaskTimeout == 0 {
		// A child does not inherit the timeout that StartWith chose for a kill or a debugger.
		ctx = workflow.WithWorkflowTaskTimeout(ctx, workflow.GetInfo(ctx).WorkflowTaskTimeout)
	}
	return w.Next.ExecuteChildWorkflow(ctx, name, args...)
}

func (w *workflowOutbound) record(ctx workflow.Context, c Command, attempt, total time.Duration, policy *temporal.RetryPolicy) {
	if c.Child == nil && attempt == 0 && total == 0 {
		w.probe.accident("%s was started with no timeout, at %s.\n\nTemporal has no default and refuses to guess. "+
			"Set StartToCloseTimeout in its options, and pass on the context that %s returns.",
			c.Name, explain.Place(string(debug.Stack())), optionsFunction(c))
	}
	w.probe.mu.Lock()
	defer w.probe.mu.Unlock()
	if !workflow.IsReplaying(ctx) {
		w.probe.commands = append(w.probe.commands, c)
	}
	if c.Activity != nil && total == 0 && (policy == nil || policy.MaximumAttempts == 0) && w.probe.endless[c.Name] == "" {
		w.probe.endless[c.Name] = explain.Place(string(debug.Stack()))
	}
}

func optionsFunction(c Command) string {
	if c.Local != nil {
		return "workflow.WithLocalActivityOptions"
	}
	return "workflow.WithActivityOptions"
}

//workflowcheck:ignore
func (w *workflowOutbound) NewContinueAsNewError(ctx workflow.Context, wfn any, args ...any) error {
	place := explain.Place(string(debug.Stack()))
	_ = w.probe.report(context.Background(), Report{ContinuedAt: &place})
	return w.Next.NewContinueAsNewError(ctx, wfn, args...)
}

// continueCount counts the runs since the step last made progress.
type continueCount struct {
	progress int64
	runs     int
}

func (s *Step) continuedAsNew(place string) {
	const endless = 25
	progress := s.progress()
	s.mu.Lock()
	defer s.mu.Unlock()
	if progress != s.continues.progress {
		s.continues = continueCount{progress: progress}
	}
	if s.continues.runs++; s.continues.runs == endless {
		s.fail(fmt.Sprintf("The workflow continues as new for ever, at %s: %d runs in a row got no further.\n\n"+
			"A new run knows only its input. Each run must do some work, and pass on an input that leaves that work out.",
			place, endless))
	}
}
