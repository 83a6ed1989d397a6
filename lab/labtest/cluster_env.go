package labtest

import (
	"context"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/sim"
)

const (
	optionsHeader = "labtest-options"
	clockActivity = "labtest-clock"
)

// newEnv returns a test environment that leaves its activities to the cluster.
func (c *cluster) newEnv(world sim.World) *testsuite.TestWorkflowEnvironment {
	env := c.step.suite().NewTestWorkflowEnvironment()
	env.SetTestTimeout(year)
	env.SetWorkerOptions(worker.Options{Interceptors: []interceptor.WorkerInterceptor{&handOver{cluster: c}, &tapInterceptor{}}})
	env.RegisterActivityWithOptions(func() error {
		<-c.ctx.Done()
		return nil
	}, activity.RegisterOptions{Name: clockActivity})
	lesson.Register(env, world)
	return env
}

// handOver has testsuite run each activity once, with no timeout. The options
// that the learner declared travel to the cluster in a header.
type handOver struct {
	interceptor.WorkerInterceptorBase
	cluster *cluster
}

var onceAndForEver = workflow.ActivityOptions{StartToCloseTimeout: year, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1}}

func (h *handOver) InterceptWorkflow(_ workflow.Context, next interceptor.WorkflowInboundInterceptor) interceptor.WorkflowInboundInterceptor {
	return &handOverWorkflow{WorkflowInboundInterceptorBase: interceptor.WorkflowInboundInterceptorBase{Next: next}, commands: handOverCommands{cluster: h.cluster}}
}

type handOverWorkflow struct {
	interceptor.WorkflowInboundInterceptorBase
	commands handOverCommands
}

func (h *handOverWorkflow) Init(next interceptor.WorkflowOutboundInterceptor) error {
	h.commands.Next = next
	return h.Next.Init(&h.commands)
}

//workflowcheck:ignore
func (h *handOverWorkflow) ExecuteWorkflow(ctx workflow.Context, in *interceptor.ExecuteWorkflowInput) (any, error) {
	if workflow.GetInfo(ctx).ParentWorkflowExecution == nil {
		// While any activity runs, testsuite waits for a timer instead of skipping
		// ahead. That keeps the workflow and the bank on one clock.
		workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, onceAndForEver), clockActivity)
		_ = workflow.Sleep(ctx, time.Millisecond) // lets it start before the learner's code does
	}
	result, err := h.Next.ExecuteWorkflow(ctx, in)
	for _, started := range h.commands.started {
		if harmless := started.name == clockActivity || started.name == "ListPage"; !harmless && !started.IsReady() {
			h.commands.cluster.step.fail(fmt.Sprintf("A run of your workflow ended while its activity %s was still running.\n\nThat activity goes on "+
				"moving money, and no history shows it. Wait for every future before you return, also after an error.", started.name))
		}
	}
	return result, err
}

type handOverCommands struct {
	interceptor.WorkflowOutboundInterceptorBase
	cluster *cluster
	started []startedActivity
}

// declaration is what travels from the workflow to the cluster.
type declaration struct {
	Options workflow.ActivityOptions
	Request int // its place in the cluster's requests
}

func (c *cluster) addRequest(request context.Context) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests = append(c.requests, request)
	return len(c.requests) - 1
}

type startedActivity struct {
	workflow.Future
	name string
}

//workflowcheck:ignore
func (*handOverCommands) Now(workflow.Context) time.Time { return time.Now() }

//workflowcheck:ignore
func (h *handOverCommands) ExecuteActivity(ctx workflow.Context, name string, args ...any) workflow.Future {
	request, cancel := context.WithCancel(context.Background())
	declared := declaration{Options: workflow.GetActivityOptions(ctx), Request: h.cluster.addRequest(request)}
	payload, err := converter.GetDefaultDataConverter().ToPayload(declared)
	if err != nil {
		panic(err) // options are plain data
	}
	interceptor.WorkflowHeader(ctx)[optionsHeader] = payload

	// testsuite ends a cancelled activity at once. The cluster waits for it, if its options say so.
	activityCtx := ctx
	if declared.Options.WaitForCancellation && ctx.Err() == nil {
		activityCtx, _ = workflow.NewDisconnectedContext(ctx)
	}
	future := h.Next.ExecuteActivity(workflow.WithActivityOptions(activityCtx, onceAndForEver), name, args...)
	workflow.Go(ctx, func(ctx workflow.Context) {
		_ = workflow.Await(ctx, future.IsReady) // or for the cancellation
		cancel()
	})
	h.started = append(h.started, startedActivity{future, name})
	return future
}

func (h *handOver) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &handOverActivity{interceptor.ActivityInboundInterceptorBase{Next: next}, h.cluster}
}

type handOverActivity struct {
	interceptor.ActivityInboundInterceptorBase
	cluster *cluster
}

func (h *handOverActivity) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	if info := activity.GetInfo(ctx); info.IsLocalActivity || info.ActivityType.Name == clockActivity {
		return h.Next.ExecuteActivity(ctx, in)
	}
	var declared declaration
	if err := converter.GetDefaultDataConverter().FromPayload(interceptor.Header(ctx)[optionsHeader], &declared); err != nil {
		return nil, err
	}
	h.cluster.mu.Lock()
	a := &activityRun{
		name: activity.GetInfo(ctx).ActivityType.Name, options: declared.Options, cancelled: h.cluster.requests[declared.Request],
		execute: func(ctx context.Context) (any, error) { return h.Next.ExecuteActivity(ctx, in) },
	}
	h.cluster.mu.Unlock()
	return h.cluster.run(ctx, a)
}
