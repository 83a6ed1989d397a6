package host

import (
	"context"
	"fmt"
	"path"
	"strings"

	enumspb "go.temporal.io/api/enums/v1"
	failurepb "go.temporal.io/api/failure/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/durationpb"
)

// NoticeKind says what a Notice is about.
type NoticeKind string

// The kinds of Notice.
const (
	Heartbeat      NoticeKind = "heartbeat"       // the server accepted an activity's heartbeat
	TaskFailed     NoticeKind = "task failed"     // a workflow task failed, or the server refused its commands
	ActivityFailed NoticeKind = "activity failed" // one attempt did
	WorkflowFailed NoticeKind = "workflow failed" // a child, perhaps
	Denied         NoticeKind = "denied"          // the credentials do not allow a worker

	// These two are sent only if Config.Paced is set.
	WantsTask NoticeKind = "wants task" // the worker polls for a workflow task once the parent answers
	Commands  NoticeKind = "commands"   // a workflow task has sent its commands
)

// Notice is something that passed between a worker and the server.
type Notice struct {
	Kind           NoticeKind
	Message, Stack string
	Actions        int // about how many Temporal Cloud would count for it
}

// IsDenied reports whether the server refused a call because of its credentials.
func IsDenied(err error) bool {
	code := serviceerror.ToStatus(err).Code()
	return code == codes.PermissionDenied || code == codes.Unauthenticated
}

// watchConnection sits below the SDK's throttling of heartbeats, and is the only
// place that sees the server refuse a command.
func (c Config) watchConnection(report func(Notice)) grpc.UnaryClientInterceptor {
	return func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn,
		invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		switch request := request.(type) {
		case *workflowservice.PollWorkflowTaskQueueRequest:
			if c.Paced {
				report(Notice{Kind: WantsTask})
			}
		case *workflowservice.RespondWorkflowTaskCompletedRequest:
			c.adjust(request)
		}

		err := invoke(ctx, method, request, reply, conn, options...)

		switch request := request.(type) {
		case *workflowservice.DescribeNamespaceRequest, *workflowservice.PollWorkflowTaskQueueRequest, *workflowservice.PollActivityTaskQueueRequest:
			if IsDenied(err) {
				report(Notice{Kind: Denied, Message: fmt.Sprintf("%s: %s", path.Base(method), serviceerror.ToStatus(err).Message())})
			}
		case *workflowservice.RecordActivityTaskHeartbeatRequest:
			if err == nil {
				report(Notice{Kind: Heartbeat, Actions: 1})
			}
		case *workflowservice.RespondActivityTaskFailedRequest:
			notice := failureNotice(ActivityFailed, request.GetFailure())
			notice.Actions = 1 // the retry
			report(notice)
		case *workflowservice.RespondWorkflowTaskFailedRequest:
			report(failureNotice(TaskFailed, request.GetFailure()))
		case *workflowservice.RespondWorkflowTaskCompletedRequest:
			if err != nil {
				report(Notice{Kind: TaskFailed, Message: err.Error()})
			}
			actions := len(request.GetCommands()) // few are free, and counting them only lowers the pace
			for _, command := range request.GetCommands() {
				if command.GetCommandType() == enumspb.COMMAND_TYPE_START_CHILD_WORKFLOW_EXECUTION {
					actions++
				}
				if failure := command.GetFailWorkflowExecutionCommandAttributes().GetFailure(); failure != nil {
					report(failureNotice(WorkflowFailed, failure))
				}
			}
			if c.Paced {
				report(Notice{Kind: Commands, Actions: actions})
			}
		}
		return err
	}
}

// adjust protects a cluster from a workflow task's commands.
func (c Config) adjust(request *workflowservice.RespondWorkflowTaskCompletedRequest) {
	if c.Paced && !request.GetForceCreateNewWorkflowTask() {
		request.ReturnNewWorkflowTask = false // a task that came in the reply would not wait its turn
	}
	for _, command := range request.GetCommands() {
		// A child does not inherit its parent's timeout, and may outlive its parent.
		child := command.GetStartChildWorkflowExecutionCommandAttributes()
		if child != nil && c.Lifetime != 0 && child.GetWorkflowExecutionTimeout().AsDuration() == 0 {
			child.WorkflowExecutionTimeout = durationpb.New(c.Lifetime)
		}
	}
}

func failureNotice(kind NoticeKind, failure *failurepb.Failure) Notice {
	notice := Notice{Kind: kind, Message: failure.GetMessage(), Stack: failure.GetStackTrace()}
	for cause := failure.GetCause(); cause != nil; cause = cause.GetCause() {
		if !strings.Contains(notice.Message, cause.GetMessage()) {
			notice.Message += ": " + cause.GetMessage()
		}
	}
	return notice
}
