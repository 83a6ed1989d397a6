package labtest

import (
	"regexp"
	"strings"

	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/prose"
)

// width leaves room for go test's indent on an 80-column screen.
const width = 75

func wrap(text string) string { return prose.Wrap(text, width) }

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
