package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var crashLine = regexp.MustCompile(`(?m)^(?:panic: |fatal error: |runtime: goroutine stack exceeds )(.*?)(?: \[recovered.*)?$`)

// StartsCrash reports whether a line of output is the first of a crash's dump.
func StartsCrash(line string) bool { return crashLine.MatchString(line) }

// Panic explains a panic that was recovered. It returns "" unless the stack
// shows that the learner's code caused it.
func Panic(value, stack string) string {
	if place := Place(stack); place != "" {
		return Error("Your code panicked at "+place, value)
	}
	return ""
}

// Exit explains a worker process that ended by itself, from what it printed.
func Exit(status, output string) string {
	output = strings.TrimSpace(output)
	lastLine := output[strings.LastIndex(output, "\n")+1:]
	return cmp.Or(Crash(output),
		Error("The worker process ended by itself ("+status+"). It said", cmp.Or(crashLine.FindString(output), lastLine)))
}

// Crash explains the dump of a Go process that crashed. It returns ""
// unless the dump shows a crash that the learner's code caused.
func Crash(dump string) string {
	cause := crashLine.FindStringSubmatch(dump)
	_, stacks, _ := strings.Cut(dump, "\ngoroutine ")
	crashed, _, _ := strings.Cut(stacks, "\n\n")
	place := Place(crashed)
	switch {
	case cause == nil:
		return ""
	case place == "":
		return Meaning(cause[1]) // testsuite panics for a child that is not registered
	case strings.HasPrefix(cause[0], "runtime: "):
		return "Your code calls itself without end, at " + place + ", and overflowed its stack."
	case strings.HasPrefix(cause[0], "fatal error: "):
		return fmt.Sprintf("Go's runtime stopped the whole process at %s:\n\n%s", place, Plainly(cause[1]))
	case strings.Contains(crashed, "go.temporal.io/sdk/internal.getState"):
		return "A native goroutine called the SDK at " + place + ", which crashed the whole process.\n\n" +
			"Workflow code must run on Temporal's own scheduler, or it cannot be replayed: use workflow.Go."
	}
	return fmt.Sprintf("A goroutine of yours panicked at %s, which ended the whole process:\n\n%s\n\n"+
		"Temporal recovers a panic only on the goroutine that it called you on. On any other, a panic "+
		"kills the worker with everything it is running, and then the worker that gets the retry.", place, Plainly(cause[1]))
}
