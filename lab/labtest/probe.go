package labtest

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"

	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/todo"
)

// probe is the worker interceptor through which a step sees the learner's code
// run. In a worker process, its reports travel to the step over loopback.
type probe struct {
	interceptor.WorkerInterceptorBase
	report      func(context.Context, Report) error
	fastRetries bool // on a server, where no time is skipped

	mu       sync.Mutex
	commands []Command
	endless  map[string]string // activities with no limit on retries, and where they were started
}

// Report is something that the probe saw. It is exported for net/rpc.
type Report struct {
	Starting, Finished *ActivityRun
	ContinuedAt        *string
	Accident           string
}

func newProbe(report func(context.Context, Report) error) *probe {
	return &probe{report: report, endless: map[string]string{}}
}

func (p *probe) accident(format string, args ...any) {
	_ = p.report(context.Background(), Report{Accident: fmt.Sprintf(format, args...)})
}

// watchPanic must be deferred. It reports a panic while its stack is still there.
func (p *probe) watchPanic(consequence string) {
	if value := recover(); value != nil {
		// The SDK unloads a waiting workflow with Goexit, and ignores what its deferred calls do then.
		// A plain `defer cancel()` panics at that moment, and is right code.
		if stack := string(debug.Stack()); !strings.Contains(stack, "\nruntime.Goexit(") {
			p.accident("%s\n\n%s", explainPanic(fmt.Sprint(value), stack), consequence)
		}
		panic(value)
	}
}

// watchError reports errors that no step expects, so that none of them can be
// mistaken for an account's failure or for the error that a step asked for.
func (p *probe) watchError(err error) {
	var application *temporal.ApplicationError
	if errors.As(err, &application) && application.Type() == todo.ErrorType {
		p.accident("%s.\n\nThe TODO in it says what to write, and this step's section of README.md says why.",
			application.Message())
	}
	// A value of the wrong type decodes without complaint, into empty fields.
	if err != nil && strings.Contains(err.Error(), `"" is unknown`) {
		p.accident("The bank was asked about an account with an empty ID.\n\nThe compiler does not check the arguments " +
			"of an activity or a child. Is each of the type that the function takes, with all its fields filled in?")
	}
}

// handle acts on a report from this process's probe or a worker process's.
func (s *Step) handle(ctx context.Context, r Report) error {
	switch {
	case r.Starting != nil:
		return s.activityStarting(ctx, *r.Starting)
	case r.Finished != nil:
		s.activityFinished(*r.Finished)
	case r.ContinuedAt != nil:
		s.continuedAsNew(*r.ContinuedAt)
	default:
		s.fail(r.Accident)
	}
	return nil
}
