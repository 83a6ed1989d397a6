package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/spf13/cobra"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/progress"
	"temporallab/lab/internal/prose"
)

func init() {
	var step, level int
	cmd := &cobra.Command{
		Use:   "hint [LESSON]",
		Short: "Show a hint for the step that fails",
		Long: `Shows the first hint for the first failing step. Each step has three, from a
nudge to the key lines. They are the ones in the lesson's HINTS.md.`,
		Example: "  go tool lab hint\n  go tool lab hint --level 2\n  go tool lab hint 4 --step 6",
		Args:    cobra.MaximumNArgs(1),
		RunE: withCLI(func(ctx context.Context, c cli, args []string) error {
			return c.hint(ctx, args, step, level)
		}),
	}
	cmd.Flags().IntVarP(&level, "level", "l", 1, "show the hints up to number `N`; 3 has the key lines")
	cmd.Flags().IntVarP(&step, "step", "s", 0, "the hints for step `N`, whichever step fails")
	root.AddCommand(cmd)
}

// hint takes step 0 to mean the failing one.
func (c cli) hint(ctx context.Context, args []string, step, level int) error {
	if level < 1 || level > course.HintsPerStep {
		return usageErrorf("--level must be from 1 to %d", course.HintsPerStep)
	}
	lesson, err := c.choose(ctx, args)
	if err != nil {
		return err
	}
	steps, err := lesson.Hints()
	if err != nil {
		return err
	}
	if step < 0 || step > len(steps) {
		return usageErrorf("lesson %d has no step %d: give one from 1 to %d", lesson.Number, step, len(steps))
	}

	again := fmt.Sprint("go tool lab hint ", lesson.Number)
	if step != 0 {
		again += fmt.Sprint(" --step ", step)
	} else {
		s, err := c.check(ctx, lesson, progress.Options{})
		if err != nil {
			return err
		}
		failure, _ := s.Verdict.FirstFailure()
		switch {
		case s.Done():
			c.printf("Every step of lesson %d passes. --step N shows a step's hints anyway.\n", lesson.Number)
			return nil
		case s.Verdict.Broken != "" || progress.MachineAtFault(failure):
			c.printf("This comes first:\n\n%s\n", failureOf(s.Verdict))
		}
		step = s.Step
	}

	c.printf("%s\n", text.Bold.Sprintf("Lesson %d, step %d: %s", lesson.Number, step, steps[step-1].Title))
	for n := 1; n <= level; n++ {
		c.printf("\n%s", hintWithHeading(steps[step-1], n))
	}
	if level < course.HintsPerStep {
		c.printf("\nMore  %s --level %d\n", again, level+1)
	} else {
		c.printf("\nStill stuck?  go tool lab diff %d\n", lesson.Number)
	}
	return nil
}

func hintWithHeading(step course.StepHints, n int) string {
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
