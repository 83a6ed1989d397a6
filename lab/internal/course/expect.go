package course

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Case is an answer, and the verdict that the lesson's tests owe it.
type Case struct {
	Lesson  Lesson
	Kind    string // stubs, solution, alternative or mistake
	Name    string
	Answer  Answer
	FailsAt int      // 0 if every step must pass
	Says    []string // phrases that the failure must contain
	Race    bool
}

// screenLines is the longest that a failure may be.
const screenLines = 28

// Cases returns every answer to the lesson that the project keeps.
func (l Lesson) Cases() ([]Case, error) {
	stubs, err := l.Stubs()
	if err != nil {
		return nil, err
	}
	solution, err := l.Solution()
	if err != nil {
		return nil, err
	}
	cases := []Case{
		{Lesson: l, Kind: "stubs", Name: "stubs", Answer: stubs, FailsAt: 1, Says: []string{"is not written yet"}},
		{Lesson: l, Kind: "solution", Name: "solution", Answer: solution},
	}

	alternatives, err := l.AlternativeNames()
	if err != nil {
		return nil, err
	}
	for _, name := range alternatives {
		answer, err := l.Alternative(name)
		if err != nil {
			return nil, err
		}
		cases = append(cases, Case{Lesson: l, Kind: "alternative", Name: name, Answer: answer})
	}

	mistakes, err := l.Mistakes()
	if err != nil {
		return nil, err
	}
	for _, m := range mistakes {
		answer, err := l.WithMistake(m)
		if err != nil {
			return nil, err
		}
		cases = append(cases, Case{Lesson: l, Kind: "mistake", Name: m.Name, Answer: answer, FailsAt: m.Step, Says: m.Says, Race: m.Race})
	}
	return cases, nil
}

// Run judges the case up to times times, and stops at the first surprise: a
// verdict other than the one owed.
func (c Case) Run(ctx context.Context, times int, options TestOptions) (v Verdict, surprise string, err error) {
	steps, err := c.Lesson.StepFiles()
	if err != nil {
		return Verdict{}, "", err
	}
	m, remove, err := c.Lesson.Assemble(c.Answer)
	if err != nil {
		return Verdict{}, "", err
	}
	defer remove()
	if c.Race {
		options.Flags = append([]string{"-race"}, options.Flags...)
	}
	if times > 1 {
		// With a place to keep the test binary, go test links it only once.
		options.Flags = append([]string{"-o", filepath.Join(m.Dir, "lesson.test")}, options.Flags...)
	}
	for range times {
		if v, err = m.Test(ctx, options); err != nil {
			return Verdict{}, "", err
		}
		if surprise = c.surprise(v, len(steps)); surprise != "" {
			break
		}
	}
	return v, surprise, nil
}

func (c Case) surprise(v Verdict, steps int) string {
	failure, failed := v.FirstFailure()
	switch {
	case v.Broken != "":
		return "its tests do not run"
	case !failed && c.FailsAt != 0:
		return fmt.Sprintf("it passes, and must fail at step %d", c.FailsAt)
	case !failed:
		if len(v.Steps) != steps || slices.ContainsFunc(v.Steps, func(s StepResult) bool { return s.Status != Passed }) {
			return fmt.Sprintf("not all of its %d steps ran", steps)
		}
		return ""
	case c.FailsAt == 0:
		return fmt.Sprintf("it fails at step %d, and must pass", failure.Number)
	case failure.Number != c.FailsAt:
		return fmt.Sprintf("it fails at step %d, not at step %d", failure.Number, c.FailsAt)
	case strings.Count(failure.Output, "\n") > screenLines:
		return "its failure does not fit on a screen"
	}
	for _, phrase := range c.Says {
		if !strings.Contains(oneLine(failure.Output), oneLine(phrase)) {
			return fmt.Sprintf("its failure does not say %q", phrase)
		}
	}
	return ""
}
