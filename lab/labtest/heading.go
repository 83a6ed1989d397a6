package labtest

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"temporallab/lab/internal/stepreport"
)

// heading is what a step says about itself: to the learner in the lines around
// its failure, and to lab in a report.
type heading struct {
	stepreport.Report
	Test string
	Top  string
	JSON bool // go test -json is listening. Under go test -v a report would only be noise.
}

func newHeading(test string, kind stepreport.Kind, title, edit string) heading {
	h := heading{Test: test, Top: title, JSON: flag.Lookup("test.v").Value.String() == "test2json"}
	h.Kind, h.Files = kind, strings.Split(edit, ", ")
	topLevel, _, _ := strings.Cut(test, "/")
	if h.Number = description.StepNumber(topLevel); h.isStep() {
		h.Top = fmt.Sprintf("Step %d of %d: %s%s", h.Number, len(description.StepTests), title, passedBefore(h.Number))
	}
	return h
}

// isStep is false for a test of the learner's own that uses the kit. Such a test
// does not wait for the steps, and they do not wait for it.
func (h heading) isStep() bool { return h.Number != 0 }

func passedBefore(number int) string {
	for earlier := 1; earlier < number; earlier++ {
		if !verdicts[earlier] {
			return ""
		}
	}
	switch number {
	case 1:
		return ""
	case 2:
		return " (step 1 passes)"
	default:
		return fmt.Sprintf(" (steps 1 to %d pass)", number-1)
	}
}

var blamedLine = regexp.MustCompile(`(\w+\.go):\d+`)

// blaming sends the learner to the files that a failure names, if it names
// any: a race or a leak can come from code that is not this step's.
func (h heading) blaming(failure string) heading {
	var blamed []string
	for _, match := range blamedLine.FindAllStringSubmatch(failure, -1) {
		if !slices.Contains(blamed, match[1]) {
			blamed = append(blamed, match[1])
		}
	}
	if blamed != nil {
		h.Files = blamed
	}
	return h
}

func (h heading) frame(failure string) string {
	text := wrap(h.Top) + "\n\n" + wrap(failure) + "\n"
	if h.isStep() && h.Verdict == stepreport.Failed && os.Getenv(stepreport.NoDirections) == "" {
		text += h.Directions()
	}
	return text
}

func (h heading) report(t *testing.T, verdict stepreport.Verdict) {
	if h.Verdict = verdict; h.JSON && h.isStep() {
		t.Attr(stepreport.Key, h.Encode())
	}
}

func (h heading) fail(t *testing.T, verdict stepreport.Verdict, failure string) {
	h.Verdict = verdict
	h.report(t, verdict)
	_, _ = fmt.Fprint(t.Output(), h.frame(failure))
	t.FailNow()
}

// crashed returns what fail would have printed, for a test whose process has died.
func (h heading) crashed(failure string) string {
	h.Verdict = stepreport.Failed
	text := "--- FAIL: " + h.Test + " (crashed)\n"
	if h.JSON && h.isStep() {
		// This is the line that t.Attr writes for test2json.
		text = fmt.Sprintf("\x16=== ATTR  %s %s %s\n%s", h.Test, stepreport.Key, h.Encode(), text)
	}
	for line := range strings.Lines(h.frame(failure)) {
		text += "    " + line
	}
	return text
}
