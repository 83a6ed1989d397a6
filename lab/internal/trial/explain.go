package trial

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"go.temporal.io/sdk/temporal"

	"temporallab/lab/history"
	"temporallab/lab/host"
	"temporallab/lab/internal/explain"
)

// problem is why an answer did not run to its end, in words for the learner.
type problem string

func (p problem) Error() string { return string(p) }

var notWritten = regexp.MustCompile(`\S+ is not written yet`)

// deadEnd recognises the failures that no retry mends, so that waiting would teach nothing.
func deadEnd(message string) problem {
	if stub := notWritten.FindString(message); stub != "" {
		return problem("The code is not finished: " + history.Printable(stub) + ".")
	}
	return problem(explain.Meaning(message))
}

// explainNotice returns "" for a failure that the run may get over.
func explainNotice(notice host.Notice) problem {
	if strings.Contains(notice.Message, "TMPRL1101") {
		return "" // the deadlock detector also fires on a busy machine, and then the retry works
	}
	if found := deadEnd(notice.Message); found != "" {
		return found
	}
	if place := explain.Place(notice.Stack); notice.Kind == host.TaskFailed && place != "" {
		return problem(fmt.Sprintf("The workflow has stalled: it panicked at %s, and its task would be retried for ever: %s",
			place, explain.Plainly(notice.Message)))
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
		return problem("The workflow failed: an activity ran out of attempts, and each kill or stop uses one up.")
	}
	return problem("The workflow failed: " + explain.Plainly(err.Error()))
}

func explainExit(exit error, lastWords string) problem {
	if crash := explain.Crash(lastWords); crash != "" {
		return problem(crash)
	}
	return problem(fmt.Sprintf("The worker process ended by itself (%v). Its last words: %s", exit, explain.Plainly(lastWords)))
}

func explainStall(still time.Duration, lastFailure string) problem {
	message := fmt.Sprintf("The workflow has stalled: it has finished nothing for %v. It waits for something "+
		"that does not come, or goes round in a loop.", still.Round(time.Second))
	if lastFailure != "" {
		message += " The last failure: " + explain.Plainly(lastFailure)
	}
	return problem(message)
}
