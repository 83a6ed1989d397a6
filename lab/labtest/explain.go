package labtest

import (
	"cmp"
	"errors"
	"runtime"
	"strings"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/internal/explain"
)

// These add to package explain what only a step knows: what it expected, and
// where the learner's code is in this process.

func explainError(err error) string {
	var panicked *temporal.PanicError
	switch meaning := explain.Meaning(err.Error()); {
	case explain.IsDeadlock(err.Error()):
		return meaning + "\n\n" + learnerPlacesNow()
	case meaning == "" && errors.As(err, &panicked):
		return explainPanic(panicked.Error(), panicked.StackTrace())
	case workflow.IsContinueAsNewError(err):
		return "The workflow continued as new, where this step expected it to finish in one run."
	}
	return explain.Error("Your code returned an error where this step expected none", err.Error())
}

func explainPanic(value, stack string) string {
	// The first is testsuite's word for a hang, and the second synctest's.
	if strings.HasPrefix(value, "test timeout:") || strings.HasPrefix(value, "deadlock:") {
		return "Your code hangs: it waits for something that never comes.\n\n" + learnerPlacesNow()
	}
	return cmp.Or(explain.Panic(value, stack), explain.Error("The step ended in a panic", value))
}

func explainStall(waitingFor string) string {
	if waitingFor != "" {
		waitingFor = " The step was waiting for " + waitingFor + ". A long timer does that too: a real server cannot skip time."
	}
	return explain.Stall(patience) + waitingFor + "\n\n" + learnerPlacesNow() +
		"\n\nIf you stopped it in a debugger, set TEMPORAL_DEBUG=1."
}

// learnerPlacesNow says where the learner's code is at this moment.
func learnerPlacesNow() string {
	dump := make([]byte, 16<<20)
	if places := explain.Places(string(dump[:runtime.Stack(dump, true)])); places != "" {
		return "Your code is at:\n\n" + places
	}
	return "None of your code is running in the test's own process."
}
