package report

import (
	"regexp"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
)

// Hint returns hint n of a step, under its heading.
func Hint(step course.StepHints, n int) string {
	return text.FgYellow.Sprintf("Hint %d of %d", n, len(step.Hints)) + "\n" + hintForScreen(step.Hints[n-1])
}

// hintBlockStart matches a line of Markdown that does not continue the one before.
var hintBlockStart = regexp.MustCompile(`^([-*|] |\d+\. )`)

// hintForScreen folds a hint's prose to the screen, and indents its code.
func hintForScreen(markdown string) string {
	var screen strings.Builder
	paragraph, fenced := "", false
	flush := func() {
		if paragraph != "" {
			screen.WriteString(prose.Paragraph(paragraph))
		}
		paragraph = ""
	}
	for line := range strings.SplitSeq(prose.Escape(markdown), "\n") {
		switch {
		case strings.HasPrefix(line, "```"):
			flush()
			fenced = !fenced
		case line == "":
			flush()
			screen.WriteString("\n")
		case fenced:
			screen.WriteString("  " + text.FgCyan.Sprint(strings.ReplaceAll(line, "\t", "  ")) + "\n")
		case hintBlockStart.MatchString(line):
			flush()
			paragraph = line
		default:
			paragraph += " " + line
		}
	}
	flush()
	return screen.String()
}
