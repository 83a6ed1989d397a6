package labtest

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/internal/explain"
)

func explainError(err error) string {
	var panicked *temporal.PanicError
	meaning := explain.Meaning(err.Error())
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
	return "Your code returned an error where this step expected none:\n\n" + explain.Plainly(err.Error())
}

func explainPanic(value, stack string) string {
	if meaning := explain.Meaning(value); meaning != "" {
		return meaning
	}
	// The first is testsuite's word for a hang, and the second synctest's.
	if strings.HasPrefix(value, "test timeout:") || strings.HasPrefix(value, "deadlock:") {
		return "Your code hangs: it waits for something that never comes.\n\n" + learnerPlacesNow()
	}
	if place := explain.Place(stack); place != "" {
		return fmt.Sprintf("Your code panicked at %s:\n\n%s", place, explain.Plainly(value))
	}
	return "The step ended in a panic:\n\n" + explain.Plainly(value)
}

func explainStall(waitingFor string) string {
	if waitingFor != "" {
		waitingFor = " The step was waiting for " + waitingFor + "."
	}
	return fmt.Sprintf("Nothing has moved for %v, so your code hangs or loops for ever.%s\n\n%s\n\n"+
		"If you stopped it in a debugger, set TEMPORAL_DEBUG=1.", patience, waitingFor, learnerPlacesNow())
}

// learnerPlacesNow says where the learner's code is at this moment.
func learnerPlacesNow() string {
	dump := make([]byte, 16<<20)
	if places := explain.Places(string(dump[:runtime.Stack(dump, true)])); places != "" {
		return "Your code is at:\n\n" + places
	}
	return "None of your code is running in the test's own process."
}
