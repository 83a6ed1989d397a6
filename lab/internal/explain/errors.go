// Package explain puts the SDK's errors and Go's stack traces into a learner's
// words, for the lessons' steps and for lab run alike.
package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"temporallab/lab/history"
)

// NotToBlame is how every failure that is the machine's fault tells the learner so.
const NotToBlame = "your code is not to blame"

// StuckWorkflow follows the explanation of a workflow's panic.
const StuckWorkflow = "On a real server a workflow that panics does not fail: its task is retried " +
	"until somebody deploys a fix."

// sdkErrors are the SDK's messages that a newcomer cannot be expected to read.
var sdkErrors = []struct {
	pattern *regexp.Regexp
	meaning string
}{
	{
		regexp.MustCompile(`\w[\w.]* is not written yet`),
		"The code is not finished: ${0}.",
	},
	{
		regexp.MustCompile(`local activity (\w+) is not registered`),
		"The local activity ${1} is not registered. A worker finds by name only what Register gives it.",
	},
	{
		regexp.MustCompile(`unable to find activityType=(\w+)`),
		"The activity ${1} is not registered. A worker runs only what Register gives it, and on a real " +
			"server the workflow would wait while the activity failed over and over.",
	},
	{
		regexp.MustCompile(`expected a func as input but was struct`),
		"RegisterActivity was given a struct. Pass a pointer, as in &Activities{...}, and it registers every method.",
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
		regexp.MustCompile(`Pending(?:Activities|ChildWorkflows)LimitExceeded|number of pending (?:activities|child)`),
		"The workflow has stalled: it asked for more than the server's limit of 2,000 pending activities or children. " +
			"The server refuses its task, and would go on refusing it for ever. Keep a window in flight, as lesson 3 teaches.",
	},
	{
		regexp.MustCompile(`GrpcMessageTooLarge|message after decompression larger than max`),
		"A message to the server was larger than 4 MiB. If it holds the commands of a workflow task, the server " +
			"terminates the workflow. All the activities and children that one task starts travel in one message, " +
			"so give each only the data that it needs.",
	},
	{
		regexp.MustCompile(`TMPRL1103|(?i:exceeds size limit|size exceeds limit|message larger than max)`),
		"A payload was refused as too large. Temporal allows 2 MiB for one input, result or heartbeat, and " +
			"4 MiB for one message. Lesson 5 lifts the limit: it carries a cursor instead of the list of accounts.",
	},
}

// wrappers are the SDK's words around the error that matters.
var wrappers = regexp.MustCompile(
	`(?:child )?(?:workflow execution|activity) error \([^)]*\): | \(type: \w*, retryable: \w+\)`)

// Plainly is an error's text without those words, short, and safe to print.
func Plainly(text string) string {
	return Clip(history.Printable(strings.TrimSpace(wrappers.ReplaceAllString(text, ""))), 300)
}

// Meaning says what one of the SDK's or the server's errors means. For any
// other text it returns "".
func Meaning(text string) string {
	for _, known := range sdkErrors {
		if match := known.pattern.FindStringSubmatchIndex(text); match != nil {
			return string(known.pattern.ExpandString(nil, known.meaning, text, match))
		}
	}
	return ""
}

// Error says what an error means or, failing that, quotes it after the words given.
func Error(introduction, text string) string {
	return cmp.Or(Meaning(text), introduction+":\n\n"+Plainly(text))
}

// IsDeadlock reports whether an error is from the SDK's deadlock detector.
func IsDeadlock(text string) bool { return strings.Contains(text, "TMPRL1101") }

// Stall opens the failure of code that has made no progress.
func Stall(still time.Duration) string {
	return fmt.Sprintf("Nothing has moved for %v, so your code hangs or loops for ever.", still.Round(time.Second))
}

// Clip shortens text to at most this many runes.
func Clip(text string, runes int) string {
	if utf8.RuneCountInString(text) <= runes {
		return text
	}
	return string([]rune(text)[:runes-3]) + "..."
}
