package trial

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/text"
	"go.temporal.io/sdk/temporal"

	"temporallab/lab/history"
	"temporallab/lab/host"
)

// problem is why an answer did not run to its end, in words for the learner.
type problem string

func (p problem) Error() string { return string(p) }

// deadEnds are the failures that no retry mends, so that waiting would teach nothing.
var deadEnds = []struct {
	pattern *regexp.Regexp
	meaning string
}{
	{
		regexp.MustCompile(`(\S+) is not written yet`),
		"The code is not finished: ${1} is not written yet.",
	},
	{
		regexp.MustCompile(`unable to find (?:workflow type: |activityType=)(\w+)|local activity (\w+) is not registered`),
		"The code is not finished: Register does not give the worker ${1}${2}.",
	},
	{
		regexp.MustCompile(`PendingActivitiesLimitExceeded|number of pending activities`),
		"The workflow has stalled: it asked for more than the server's limit of 2,000 pending activities. " +
			"The server refuses its task, and would go on refusing it for ever. Keep a window of activities " +
			"in flight, as lesson 3 teaches.",
	},
	{
		regexp.MustCompile(`PendingChildWorkflowsLimitExceeded|number of pending child`),
		"The workflow has stalled: it asked for more than the server's limit of 2,000 pending children. " +
			"The server refuses its task, and would go on refusing it for ever.",
	},
	{
		regexp.MustCompile(`TMPRL1103|(?i:exceeds size limit|size exceeds limit|message larger than max)`),
		"A payload was refused as too large. Temporal allows 2 MiB for one input, result or heartbeat, and " +
			"4 MiB for one message. Lesson 5 lifts the limit: it carries a cursor instead of the list of accounts.",
	},
	{
		regexp.MustCompile(`TMPRL1100`),
		"The workflow has stalled: on replay it issued other commands than its history holds (TMPRL1100). " +
			"Workflow code must be deterministic.",
	},
}

var (
	crashLine = regexp.MustCompile(`^(?:panic|fatal error): .*`)
	// lessonFrame finds the file and line of a lesson's function in a stack trace.
	lessonFrame = regexp.MustCompile(`(?m)^temporallab/(?:solutions/)?lesson\d\d.*\n\t.*/(.+\.go:\d+)`)
	// sdkWrapping is the SDK's words around the error that matters.
	sdkWrapping = regexp.MustCompile(`(?:child )?(?:workflow execution|activity) error \([^)]*\): | \(type: \w*, retryable: \w+\)`)
)

func deadEnd(message string) problem {
	for _, known := range deadEnds {
		if match := known.pattern.FindStringSubmatchIndex(message); match != nil {
			return problem(history.Printable(string(known.pattern.ExpandString(nil, known.meaning, message, match))))
		}
	}
	return ""
}

// explainNotice returns "" for a failure that the run may get over.
func explainNotice(notice host.Notice) problem {
	if found := deadEnd(notice.Message); found != "" {
		return found
	}
	// The deadlock detector also fires on a busy machine, and then the retry works.
	if notice.Kind == host.TaskFailed && place(notice.Stack) != "" && !strings.Contains(notice.Message, "TMPRL1101") {
		return problem(fmt.Sprintf("The workflow has stalled: it panicked%s, and its task would be retried for ever: %s",
			place(notice.Stack), plainly(notice.Message)))
	}
	return ""
}

func explainStart(err error) error {
	if found := deadEnd(err.Error()); found != "" {
		return found
	}
	return err
}

func workflowEnded(err error) bool { return errors.As(err, new(*temporal.WorkflowExecutionError)) }

// explainEnd turns a workflow's failure into a problem, and leaves other errors as they are.
func explainEnd(err error) error {
	if !workflowEnded(err) {
		return err
	}
	if found := deadEnd(err.Error()); found != "" {
		return found
	}
	if strings.Contains(err.Error(), "WorkerKilled") {
		return problem("The workflow failed: an activity ran out of attempts, and each kill uses one up.")
	}
	return problem("The workflow failed: " + plainly(err.Error()))
}

func explainExit(exit error, lastWords string) problem {
	if cause := crashLine.FindString(lastWords); cause != "" {
		return problem(fmt.Sprintf("The worker process crashed%s: %s", place(lastWords), plainly(cause)))
	}
	return problem(fmt.Sprintf("The worker process ended by itself (%v). Its last words: %s", exit, plainly(lastWords)))
}

func explainStall(still time.Duration, lastFailure string) problem {
	message := fmt.Sprintf("The workflow has stalled: it has finished nothing for %v. It waits for something "+
		"that does not come, or goes round in a loop.", still.Round(time.Second))
	if lastFailure != "" {
		message += " The last failure: " + plainly(lastFailure)
	}
	return problem(message)
}

func place(stack string) string {
	if frame := lessonFrame.FindStringSubmatch(stack); frame != nil {
		return " at " + history.Printable(frame[1])
	}
	return ""
}

func plainly(message string) string {
	return text.Snip(history.Printable(strings.TrimSpace(sdkWrapping.ReplaceAllString(message, ""))), 300, "...")
}
