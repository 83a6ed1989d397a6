package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
)

// diffBesideColumns is the narrowest screen on which two columns of Go can be read.
const diffBesideColumns = 160

func init() {
	var unified bool
	cmd := &cobra.Command{
		Use:   "diff [LESSON [FILE]]",
		Short: "Compare your code with the solution's",
		Long: `Compares your files with the solution's, or only the one that you name. On a
terminal of 160 columns or more they stand side by side. Otherwise lines with -
are yours, and lines with + are the solution's.`,
		Example: "  go tool lab diff\n  go tool lab diff 1 workflow.go",
		Args:    cobra.MaximumNArgs(2),
		ValidArgsFunction: completeLessonThen(func(lesson course.Lesson) []string {
			solution, _ := lesson.Solution()
			return slices.Sorted(maps.Keys(solution))
		}),
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error {
			lesson, err := c.choose(ctx, args)
			if err != nil {
				return err
			}
			var files []string
			// The lesson may itself be given as the path of one of its files.
			if len(args) == 2 || (len(args) == 1 && filepath.Ext(args[0]) == ".go") {
				files = []string{filepath.Base(args[len(args)-1])}
			}
			if unified {
				return c.diff(lesson, files, prose.Columns)
			}
			return c.diff(lesson, files, report.Width())
		}),
	}
	cmd.Flags().BoolVarP(&unified, "unified", "u", false, "one column, however wide the terminal is")
	root.AddCommand(cmd)
}

// diff compares the named files, or all if none is named.
func (c cli) diff(lesson course.Lesson, files []string, width int) error {
	yours, err := lesson.Learner()
	if err != nil {
		return err
	}
	solution, err := lesson.Solution()
	if err != nil {
		return err
	}
	all := diffNames(yours, solution)
	for _, name := range files {
		if !slices.Contains(all, name) {
			return usageErrorf("%q is not one of your files in lesson %d: %s", name, lesson.Number, strings.Join(all, ", "))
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
			c.printUnified(from, to)
		} else if err := c.printBeside(from, to, width); err != nil {
			return err
		}
	}
	if same {
		c.printf("%s", prose.Paragraph("No difference from the solution in "+prose.Escape(strings.Join(files, ", "))+"."))
	}
	return nil
}

func diffNames(a, b course.Answer) []string {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return slices.Sorted(maps.Keys(both))
}

// diffSide is one version of a file.
type diffSide struct{ label, code string }

func (c cli) printUnified(from, to diffSide) {
	colors := map[byte]text.Colors{'-': {text.FgRed}, '+': {text.FgGreen}, '@': {text.FgCyan}}
	diff := prose.Escape(udiff.Unified(from.label, to.label, from.code, to.code))
	if report.IsTerminal(os.Stdout) {
		diff = strings.ReplaceAll(diff, "\t", "  ") // a terminal's tabs are 8 wide, and the lines would wrap
	}
	for line := range strings.Lines(diff) {
		c.printf("%s\n", colors[line[0]].Sprint(strings.TrimSuffix(line, "\n")))
	}
}

func (c cli) printBeside(from, to diffSide, width int) error {
	diff, err := udiff.ToUnifiedDiff(from.label, to.label, from.code, udiff.Lines(from.code, to.code), udiff.DefaultContextLines)
	if err != nil {
		return fmt.Errorf("compare %s with %s: %w", from.label, to.label, err)
	}
	rows := report.NewTable(c.out)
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
	c.printf("\n")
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
