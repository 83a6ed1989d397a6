package report

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
)

// diffBesideColumns is the narrowest screen on which two columns of Go can be read.
const diffBesideColumns = 160

// Diff compares the learner's files with the solution's: those named, or all if none is.
func Diff(out io.Writer, lesson course.Lesson, files []string, width int) error {
	yours, err := lesson.Learner()
	if err != nil {
		return err
	}
	solution, err := lesson.Solution()
	if err != nil {
		return err
	}
	all := fileNames(yours, solution)
	for _, name := range files {
		if !slices.Contains(all, name) {
			return course.NotFoundf("%q is not one of your files in lesson %d: %s", name, lesson.Number, strings.Join(all, ", "))
		}
	}
	if len(files) == 0 {
		files = all
	}

	same := true
	for _, name := range files {
		if yours[name] == solution[name] {
			continue
		}
		same = false
		from, to := diffSide{"yours/" + name, yours[name]}, diffSide{"solution/" + name, solution[name]}
		if width < diffBesideColumns {
			writeUnified(out, from, to)
		} else if err := writeBeside(out, from, to, width); err != nil {
			return err
		}
	}
	if same {
		fmt.Fprint(out, prose.Paragraph("No difference from the solution in "+prose.Escape(strings.Join(files, ", "))+"."))
	}
	return nil
}

func fileNames(a, b course.Answer) []string {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return slices.Sorted(maps.Keys(both))
}

// diffSide is one version of a file.
type diffSide struct{ label, code string }

func writeUnified(out io.Writer, from, to diffSide) {
	colors := map[byte]text.Colors{'-': {text.FgRed}, '+': {text.FgGreen}, '@': {text.FgCyan}}
	diff := prose.Escape(udiff.Unified(from.label, to.label, from.code, to.code))
	if IsTerminal(os.Stdout) {
		diff = strings.ReplaceAll(diff, "\t", "  ") // a terminal's tabs are 8 wide, and the lines would wrap
	}
	for line := range strings.Lines(diff) {
		fmt.Fprintln(out, colors[line[0]].Sprint(strings.TrimSuffix(line, "\n")))
	}
}

func writeBeside(out io.Writer, from, to diffSide, width int) error {
	diff, err := udiff.ToUnifiedDiff(from.label, to.label, from.code, udiff.Lines(from.code, to.code), udiff.DefaultContextLines)
	if err != nil {
		return fmt.Errorf("compare %s with %s: %w", from.label, to.label, err)
	}
	rows := NewTable(out)
	rows.Style().Format.Header, rows.Style().Color.Header = text.FormatDefault, text.Colors{text.Bold}
	half := width/2 - 2
	rows.SetColumnConfigs([]table.ColumnConfig{{Number: 1, WidthMin: half}})
	rows.AppendHeader(table.Row{prose.Escape(from.label), prose.Escape(to.label)})
	for _, hunk := range diff.Hunks {
		rows.AppendRow(table.Row{text.FgCyan.Sprint("line ", hunk.FromLine), text.FgCyan.Sprint("line ", hunk.ToLine)})
		var left, right []string
		level := func() {
			for len(left) < len(right) {
				left = append(left, "")
			}
			right = append(right, make([]string, len(left)-len(right))...)
		}
		for _, line := range hunk.Lines {
			code := strings.ReplaceAll(prose.Escape(strings.TrimSuffix(line.Content, "\n")), "\t", "  ")
			switch line.Kind {
			case udiff.Delete:
				left = append(left, diffCell("- "+code, half, text.FgRed))
			case udiff.Insert:
				right = append(right, diffCell("+ "+code, half, text.FgGreen))
			default:
				level()
				left, right = append(left, diffCell("  "+code, half)), append(right, diffCell("  "+code, half))
			}
		}
		level()
		for i := range left {
			rows.AppendRow(table.Row{left[i], right[i]})
		}
	}
	rows.Render()
	fmt.Fprintln(out)
	return nil
}

// diffCell folds a line of code. The table's own wrapping would drop its indent.
func diffCell(code string, width int, colors ...text.Color) string {
	lines := strings.Split(text.InsertEveryN(code, '\n', width), "\n")
	for i, line := range lines {
		lines[i] = text.Colors(colors).Sprint(line)
	}
	return strings.Join(lines, "\n")
}
