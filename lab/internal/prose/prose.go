// Package prose fits text to a terminal. Every lesson's tests link it, so it
// uses only the standard library.
package prose

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Columns is the width that all output fits.
const Columns = 80

// Wrap breaks each line between words, so that it fits in width columns. A line
// that starts with a space is code or a table, and stays as it is.
func Wrap(text string, width int) string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		if strings.HasPrefix(line, " ") {
			lines = append(lines, line)
			continue
		}
		filled := ""
		for word := range strings.FieldsSeq(line) {
			if filled != "" && utf8.RuneCountInString(filled+" "+word) > width {
				lines, filled = append(lines, filled), ""
			}
			filled = strings.TrimPrefix(filled+" "+word, " ")
		}
		lines = append(lines, filled)
	}
	return strings.Join(lines, "\n")
}

// Paragraph fits one paragraph to the screen, and ends its last line.
func Paragraph(text string) string { return Wrap(OneLine(text), Columns-1) + "\n" }

// OneLine undoes wrapping.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Escape spells out the control characters in a learner's code or its output,
// which a terminal would take as commands.
func Escape(text string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
