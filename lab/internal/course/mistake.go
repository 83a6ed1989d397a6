package course

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"temporallab/lab/internal/prose"
)

// Mistake is a plausible wrong answer, kept as a small edit to the solution in
// testdata/mistakes/<name>.toml.
type Mistake struct {
	Name  string   `toml:"-"`
	Cost  string   // what it would cost in production
	Step  int      // the first step that must fail
	Says  []string // phrases that the failure must contain
	Race  bool     // only the race detector is sure to catch it
	Edits []Edit   `toml:"edit"`
}

// Edit replaces text that occurs exactly once in a file of the solution.
type Edit struct {
	File, Old, New string
}

// Mistakes returns the lesson's known mistakes, by name.
func (l Lesson) Mistakes() ([]Mistake, error) {
	files, err := glob(l.testdata("mistakes"), "*.toml")
	if err != nil {
		return nil, err
	}
	mistakes := make([]Mistake, len(files))
	for i, file := range files {
		if mistakes[i], err = readMistake(filepath.Join(l.testdata("mistakes"), file)); err != nil {
			return nil, fmt.Errorf("read the mistake %s: %w", file, err)
		}
	}
	return mistakes, nil
}

// Mistake returns the known mistake of that name.
func (l Lesson) Mistake(name string) (Mistake, error) {
	files, err := glob(l.testdata("mistakes"), "*.toml")
	if err != nil || !slices.Contains(files, name+".toml") {
		return Mistake{}, NotFoundf("lesson %d has no mistake %q: `go tool lab mistake %[1]d` lists them", l.Number, name)
	}
	return readMistake(filepath.Join(l.testdata("mistakes"), name+".toml"))
}

func readMistake(path string) (Mistake, error) {
	m := Mistake{Name: strings.TrimSuffix(filepath.Base(path), ".toml")}
	text, err := ReadText(path)
	if err != nil {
		return m, err
	}
	decoded, err := toml.Decode(text, &m)
	switch {
	case err != nil:
		return m, err
	case len(decoded.Undecoded()) > 0:
		return m, fmt.Errorf("unknown key %s", decoded.Undecoded()[0])
	case m.Cost == "" || m.Step == 0 || len(m.Says) == 0 || len(m.Edits) == 0:
		return m, errors.New("it needs cost, step, says and an edit")
	}
	m.Cost = prose.OneLine(m.Cost)
	return m, nil
}

// WithMistake returns the solution with a mistake's edits made.
func (l Lesson) WithMistake(m Mistake) (Answer, error) {
	answer, err := l.Solution()
	if err != nil {
		return nil, err
	}
	for i, edit := range m.Edits {
		if n := strings.Count(answer[edit.File], edit.Old); n != 1 {
			return nil, fmt.Errorf("mistake %s, edit %d: its old text is in %s %d times, not once", m.Name, i+1, edit.File, n)
		}
		answer[edit.File] = strings.Replace(answer[edit.File], edit.Old, edit.New, 1)
	}
	return answer, nil
}
