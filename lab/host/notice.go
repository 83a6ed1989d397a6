package host

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	failurepb "go.temporal.io/api/failure/v1"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
)

// NoticeKind says what a Notice is about.
type NoticeKind string

// The kinds of Notice.
const (
	Polling        NoticeKind = "polling"         // the worker has started
	Heartbeat      NoticeKind = "heartbeat"       // the server accepted an activity's heartbeat
	TaskFailed     NoticeKind = "task failed"     // a workflow task failed, or the server refused its commands
	ActivityFailed NoticeKind = "activity failed" // one attempt did
	WorkflowFailed NoticeKind = "workflow failed" // a child, perhaps
)

// Notice is something that passed between a worker and the server. With the
// flag -notices a worker prints each as it happens, so none dies with the worker.
type Notice struct {
	Kind    NoticeKind
	Message string `json:",omitempty"`
	Stack   string `json:",omitempty"`
}

// noticeMark sets a notice apart from whatever the lesson's code prints.
const noticeMark = "\x00notice "

// ParseNotice reads a line of a worker's output.
func ParseNotice(line string) (notice Notice, ok bool) {
	_, text, marked := strings.Cut(line, noticeMark)
	ok = marked && json.Unmarshal([]byte(text), &notice) == nil
	return notice, ok
}

func (n Notice) print() {
	text, _ := json.Marshal(n) // only strings
	fmt.Printf("%s%s\n", noticeMark, text)
}

// printNotices watches the connection, which is below the SDK's throttling of
// heartbeats and is the only place that sees the server refuse a command.
func printNotices() grpc.UnaryClientInterceptor {
	polling := sync.OnceFunc(Notice{Kind: Polling}.print)
	return func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn,
		invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		if _, ok := request.(*workflowservice.PollWorkflowTaskQueueRequest); ok {
			polling()
		}
		err := invoke(ctx, method, request, reply, conn, options...)
		switch request := request.(type) {
		case *workflowservice.RecordActivityTaskHeartbeatRequest:
			if err == nil {
				Notice{Kind: Heartbeat}.print()
			}
		case *workflowservice.RespondActivityTaskFailedRequest:
			failureNotice(ActivityFailed, request.GetFailure()).print()
		case *workflowservice.RespondWorkflowTaskFailedRequest:
			failureNotice(TaskFailed, request.GetFailure()).print()
		case *workflowservice.RespondWorkflowTaskCompletedRequest:
			if err != nil {
				Notice{Kind: TaskFailed, Message: err.Error()}.print()
			}
			for _, command := range request.GetCommands() {
				if failure := command.GetFailWorkflowExecutionCommandAttributes().GetFailure(); failure != nil {
					failureNotice(WorkflowFailed, failure).print()
				}
			}
		}
		return err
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
