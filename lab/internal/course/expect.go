package course

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"temporallab/lab/internal/manifest"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/stepreport"
)

// Case is an answer, and the verdict that the lesson's tests must give it.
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
		c, err := l.MistakeCase(m)
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// MistakeCase returns a known mistake as a case.
func (l Lesson) MistakeCase(m Mistake) (Case, error) {
	answer, err := l.WithMistake(m)
	return Case{Lesson: l, Kind: "mistake", Name: m.Name, Answer: answer, FailsAt: m.Step, Says: m.Says, Race: m.Race}, err
}

// Outcome is what came of a case.
type Outcome struct {
	Case
	Verdict  Verdict
	Mismatch string // how the verdict differs from the expected one; "" if it does not
}

// Run judges the case up to times times, and stops at the first mismatch.
func (c Case) Run(ctx context.Context, times int, options TestOptions) (Outcome, error) {
	o := Outcome{Case: c}
	m, remove, err := c.Lesson.Assemble(c.Answer)
	if err != nil {
		return o, err
	}
	defer remove()
	if c.Race {
		options.Flags = append([]string{"-race"}, options.Flags...)
	}
	if times > 1 {
		// With a place to keep the test binary, go test links it only once.
		options.Flags = append([]string{"-o", filepath.Join(m.Dir, "lesson.test")}, options.Flags...)
	}
	for ; times > 0 && o.Mismatch == ""; times-- {
		if o.Verdict, err = m.Test(ctx, options); err != nil {
			return o, err
		}
		o.Mismatch = c.mismatch(o.Verdict, len(c.Lesson.StepTests))
	}
	return o, nil
}

func (c Case) mismatch(v Verdict, steps int) string {
	failure, failed := v.FirstFailure()
	said := failure.Output + failure.Directions()
	switch {
	case v.Broken != "":
		return "its tests do not run"
	case v.MachineAtFault():
		return fmt.Sprintf("step %d could not run on this machine", failure.Number)
	case c.FailsAt > steps:
		return fmt.Sprintf("it must fail at step %d, which %s does not list", c.FailsAt, manifest.File)
	case !failed && v.Passed() != steps:
		return fmt.Sprintf("not all of the %d steps in %s ran", steps, manifest.File)
	case !failed && c.FailsAt != 0:
		return fmt.Sprintf("it passes, and must fail at step %d", c.FailsAt)
	case !failed:
		return ""
	case c.FailsAt == 0:
		return fmt.Sprintf("it fails at step %d, and must pass", failure.Number)
	case failure.Number != c.FailsAt:
		return fmt.Sprintf("it fails at step %d, not at step %d", failure.Number, c.FailsAt)
	case failure.Verdict != stepreport.Failed:
		return "its step ended without a verdict"
	case strings.Count(said, "\n") > screenLines:
		return "its failure does not fit on a screen"
	}
	for _, phrase := range c.Says {
		if !strings.Contains(prose.OneLine(said), prose.OneLine(phrase)) {
			return fmt.Sprintf("its failure does not say %q", phrase)
		}
	}
	return ""
}
