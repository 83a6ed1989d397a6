package course

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"temporallab/lab/internal/workspace"
)

// Answer is a set of the learner's files: every .go file of a lesson's package
// that is not a test, and the tests that steps ask for. They are by name, with LF
// line endings.
type Answer map[string]string

// Solution returns the finished files.
func (l Lesson) Solution() (Answer, error) {
	answer, err := readAnswer(l.SolutionDir())
	for name, text := range answer {
		answer[name] = l.AsLearners(text)
	}
	return answer, err
}

// AsLearners makes a test of the solution import the learner's package in its place.
func (l Lesson) AsLearners(test string) string {
	return strings.ReplaceAll(test, `"`+workspace.Module+"/solutions/"+l.Name+`"`, `"`+workspace.Module+"/"+l.Name+`"`)
}

// Stubs returns the files as a fresh clone has them.
func (l Lesson) Stubs() (Answer, error) { return readAnswer(l.testdata("stubs")) }

// Learner returns the files as the learner has them now.
func (l Lesson) Learner() (Answer, error) { return readAnswer(l.Dir()) }

// AlternativeNames lists the right answers of another design.
func (l Lesson) AlternativeNames() ([]string, error) { return glob(l.testdata("alternatives"), "*") }

// Alternative returns one of them. Its folder holds only the files that differ
// from the solution's.
func (l Lesson) Alternative(name string) (Answer, error) {
	answer, err := l.Solution()
	if err != nil {
		return nil, err
	}
	changed, err := readAnswer(filepath.Join(l.testdata("alternatives"), name))
	maps.Copy(answer, changed)
	return answer, err
}

func (l Lesson) testdata(folder string) string {
	return filepath.Join(l.SolutionDir(), "testdata", folder)
}

func readAnswer(dir string) (Answer, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("read a lesson's files: %w", err)
	}
	answer := Answer{}
	for _, file := range files {
		name := file.Name()
		// Go ignores names that start with . or _, and editors keep their locks in them.
		otherTest := strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, "your_")
		if file.IsDir() || filepath.Ext(name) != ".go" || otherTest || ignoredByGo(name) {
			continue
		}
		text, err := ReadText(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
			return nil, fmt.Errorf("%s/%s is saved as UTF-16, which Go cannot compile: save it as UTF-8", filepath.Base(dir), name)
		}
		answer[name] = text
	}
	return answer, nil
}

// ReadText reads a source file the same way, however an editor saved it.
func ReadText(path string) (string, error) {
	text, err := os.ReadFile(path)
	return normalize(string(text)), err
}

// normalize removes what editors and git vary, and Go ignores: a byte order
// mark, CRLF, and a last line without its newline.
func normalize(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
