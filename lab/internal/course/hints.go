package course

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// HintsPerStep is how many hints each step has, from a small one to the key lines.
const HintsPerStep = 3

// StepHints is what HINTS.md says of one step.
type StepHints struct {
	Number int
	Title  string
	Hints  []string // HintsPerStep of them, in Markdown
}

// Hints returns the lesson's steps as its HINTS.md has them. Step n is at n-1.
func (l Lesson) Hints() ([]StepHints, error) {
	text, err := ReadText(filepath.Join(l.Dir(), "HINTS.md"))
	if err != nil {
		return nil, fmt.Errorf("read the steps of lesson %d: %w", l.Number, err)
	}
	steps, err := ParseHints(text)
	if err != nil {
		return nil, fmt.Errorf("%s/HINTS.md: %w", l.Name, err)
	}
	return steps, nil
}

var (
	stepHeading = regexp.MustCompile(`^## Step (\d+): +(\S.*)$`)
	hintHeading = regexp.MustCompile(`^### Hint (\d+)$`)
)

// ParseHints reads headings of the form "## Step 1: title", numbered in order,
// each with "### Hint 1" to "### Hint 3" below it. It ignores any other "##"
// section, and text that is under no hint.
func ParseHints(text string) ([]StepHints, error) {
	var steps []StepHints
	var step *StepHints
	fenced := false
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimRight(line, " \t\r")
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
		}
		switch {
		case !fenced && strings.HasPrefix(line, "## Step"):
			number := len(steps) + 1
			heading := stepHeading.FindStringSubmatch(line)
			if heading == nil || heading[1] != strconv.Itoa(number) {
				return nil, fmt.Errorf(`line %d: want "## Step %d: " and a title`, i+1, number)
			}
			steps = append(steps, StepHints{Number: number, Title: heading[2]})
			step = &steps[number-1]
		case !fenced && strings.HasPrefix(line, "## "):
			step = nil
		case step == nil:
		case !fenced && hintHeading.MatchString(line):
			if want := fmt.Sprint("### Hint ", len(step.Hints)+1); line != want {
				return nil, fmt.Errorf("line %d: want %q", i+1, want)
			}
			step.Hints = append(step.Hints, "")
		case len(step.Hints) > 0:
			step.Hints[len(step.Hints)-1] += line + "\n"
		}
	}
	if fenced {
		return nil, errors.New("a code block is never closed")
	}
	return steps, tidyHints(steps)
}

func tidyHints(steps []StepHints) error {
	if len(steps) == 0 {
		return errors.New(`it has no "## Step 1: " heading`)
	}
	for _, step := range steps {
		if len(step.Hints) != HintsPerStep {
			return fmt.Errorf("step %d has %d hints, not %d", step.Number, len(step.Hints), HintsPerStep)
		}
		for i, hint := range step.Hints {
			if step.Hints[i] = strings.Trim(hint, "\n"); step.Hints[i] == "" {
				return fmt.Errorf("hint %d of step %d is empty", i+1, step.Number)
			}
		}
	}
	return nil
}
