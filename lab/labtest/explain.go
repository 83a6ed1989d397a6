package labtest

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/history"
)

// sdkErrors are the SDK's messages that a newcomer cannot be expected to read.
var sdkErrors = []struct {
	pattern *regexp.Regexp
	meaning string
}{
	{
		regexp.MustCompile(`unable to find activityType=(\w+)|local activity (\w+) is not registered`),
		"The activity ${1}${2} is not registered. A worker runs only what Register gives it, and on a real " +
			"server the workflow would wait while the activity failed over and over.",
	},
	{
		regexp.MustCompile(`no activity is registered`),
		"The worker has no activity registered. It runs only what Register gives it.",
	},
	{
		regexp.MustCompile(`unable to find workflow type: (\w+)`),
		"The workflow ${1} is not registered. A worker runs only what Register gives it, and on a real " +
			"server the workflow would never get past its first task.",
	},
	{
		regexp.MustCompile(`TMPRL1101`),
		"Workflow code blocked without yielding to Temporal (TMPRL1101), as time.Sleep, a Go channel or a " +
			"sync.WaitGroup does. Use workflow.Sleep, workflow.Channel or a Future: they let the worker put " +
			"the workflow aside.",
	},
	{
		regexp.MustCompile(`TMPRL1100|nondeterministic`),
		"On replay the workflow issued other commands than its history holds (TMPRL1100). In production it " +
			"would be stuck at its next task until the code was mended.",
	},
	{
		regexp.MustCompile(`PendingActivitiesLimitExceeded`),
		"The workflow went past the server's limit of 2,000 pending activities. Its task fails and is retried for ever.",
	},
}

// wrappers are the SDK's words around the error that matters.
var wrappers = regexp.MustCompile(
	`(?:child )?(?:workflow execution|activity) error \([^)]*\): | \(type: \w*, retryable: \w+\)`)

func plainly(text string) string {
	return clip(history.Printable(wrappers.ReplaceAllString(text, "")), 4*width)
}

// translate returns the meaning of one of the sdkErrors, or "".
func translate(text string) string {
	for _, known := range sdkErrors {
		if match := known.pattern.FindStringSubmatchIndex(text); match != nil {
			return string(known.pattern.ExpandString(nil, known.meaning, text, match))
		}
	}
	return ""
}

func explainError(err error) string {
	var panicked *temporal.PanicError
	meaning := translate(err.Error())
	switch {
	case strings.Contains(err.Error(), "TMPRL1101"):
		return meaning + "\n\n" + learnerPlacesNow()
	case meaning != "":
		return meaning
	case errors.As(err, &panicked):
		return explainPanic(panicked.Error(), panicked.StackTrace())
	case workflow.IsContinueAsNewError(err):
		return "The workflow continued as new, where this step expected it to finish in one run."
	}
	return "Your code returned an error where this step expected none:\n\n" + plainly(err.Error())
}

func explainPanic(value, stack string) string {
	if meaning := translate(value); meaning != "" {
		return meaning
	}
	// The first is testsuite's word for a hang, and the second synctest's.
	if strings.HasPrefix(value, "test timeout:") || strings.HasPrefix(value, "deadlock:") {
		return "Your code hangs: it waits for something that never comes.\n\n" + learnerPlacesNow()
	}
	if place := learnerPlace(stack); place != "" {
		return fmt.Sprintf("Your code panicked at %s:\n\n%s", place, plainly(value))
	}
	return "The step ended in a panic:\n\n" + plainly(value)
}

func explainStall(waitingFor string) string {
	if waitingFor != "" {
		waitingFor = " The step was waiting for " + waitingFor + "."
	}
	return fmt.Sprintf("Nothing has moved for %v, so your code hangs or loops for ever.%s\n\n%s\n\n"+
		"If you stopped it in a debugger, set TEMPORAL_DEBUG=1.", patience, waitingFor, learnerPlacesNow())
}
