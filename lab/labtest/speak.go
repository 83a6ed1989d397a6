package labtest

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"temporallab/lab/internal/explain"
)

// width leaves room for go test's indent on an 80-column screen.
const width = 75

// heading is what surrounds a step's failure.
type heading struct {
	Test   string
	Number int
	Top    string
	Edit   string
}

func newHeading(test, title, edit string) heading {
	h := heading{Test: test, Edit: edit}
	if _, err := fmt.Sscanf(test, "TestStep%2d_", &h.Number); err != nil {
		panic("labtest: a step's test must be named TestStepNN_Claim, not " + test)
	}
	steps, _ := filepath.Glob("step[0-9][0-9]_*_test.go") // the pattern is well formed
	h.Top = fmt.Sprintf("Step %d of %d: %s%s", h.Number, len(steps), title, passedBefore(h.Number))
	return h
}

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

// frame sends the learner to the files that the failure blames, if it blames
// any: a race or a leak can come from code that is not this step's.
func (h heading) frame(failure string) string {
	var blamed []string
	for _, match := range blamedLine.FindAllStringSubmatch(failure, -1) {
		if !slices.Contains(blamed, match[1]) {
			blamed = append(blamed, match[1])
		}
	}
	edit := cmp.Or(strings.Join(blamed, ", "), h.Edit)
	return fmt.Sprintf("%s\n\n%s\n\nEdit  %s\nHint  go tool lab hint\n", wrap(h.Top), wrap(failure), edit)
}

// wrap folds each line to the screen, except those that start with a space.
func wrap(text string) string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		if strings.HasPrefix(line, " ") {
			lines = append(lines, line)
			continue
		}
		folded := ""
		for word := range strings.FieldsSeq(line) {
			if folded != "" && utf8.RuneCountInString(folded+" "+word) > width {
				lines, folded = append(lines, folded), ""
			}
			folded = strings.TrimPrefix(folded+" "+word, " ")
		}
		lines = append(lines, folded)
	}
	return strings.Join(lines, "\n")
}

// testifyReport matches the parts of a testify failure that are worth showing.
var testifyReport = regexp.MustCompile(`(?s)\tError: +\t(.*?)(?:\n\t +\t\n\t +\tDiff:.*?)?(?:\n\tMessages: +\t(.*))?\n$`)

// explainAssertion turns testify's report around: the step's own words first,
// then the values, and no trace.
func explainAssertion(report string) string {
	parts := testifyReport.FindStringSubmatch(report)
	if parts == nil {
		return report
	}
	var lines []string
	for line := range strings.Lines(parts[2]) {
		lines = append(lines, strings.TrimSpace(line))
	}
	lines = append(lines, "")
	for line := range strings.Lines(parts[1]) {
		if line = strings.TrimSpace(line); line != "Not equal:" {
			lines = append(lines, "  "+explain.Clip(line, 4*width))
		}
	}
	return strings.TrimLeft(strings.Join(lines, "\n"), "\n")
}

// Accounts names a few accounts by number, such as "accounts 0, 7, 9 and 12 more".
func Accounts(numbers []int) string {
	const named = 5
	var words []string
	for _, n := range numbers[:min(len(numbers), named)] {
		words = append(words, fmt.Sprint(n))
	}
	if len(numbers) > named {
		words = append(words, fmt.Sprint(len(numbers)-named, " more"))
	}
	switch last := len(words) - 1; last {
	case -1:
		return "no account"
	case 0:
		return "account " + words[0]
	default:
		return "accounts " + strings.Join(words[:last], ", ") + " and " + words[last]
	}
}
