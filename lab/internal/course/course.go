// Package course knows the lessons on disk, and judges any answer to one with
// that lesson's own tests. It imports no lesson and no solution, so a
// learner's compile error cannot break it.
package course

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"temporallab/lab/internal/manifest"
	"temporallab/lab/internal/workspace"
)

// Lesson is one lesson of the course.
type Lesson struct {
	Number int
	Name   string // its folder, such as lesson04-goroutine-batch
	Root   string // of the workspace

	// Manifest is a pointer so that a Lesson can be compared, and be a map's key.
	// If it could not be read it is empty, and the other lessons still work.
	*manifest.Manifest
	manifestErr error
}

// Lessons returns the lessons of the workspace around the current folder, in order.
func Lessons() ([]Lesson, error) {
	root, err := workspace.Root()
	if err != nil {
		return nil, err
	}
	return LessonsIn(root)
}

// LessonsIn returns the lessons of the workspace at root, in order.
func LessonsIn(root string) ([]Lesson, error) {
	names, err := glob(filepath.Join(root, "solutions"), "lesson[0-9][0-9]-*")
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, errors.New("the solutions folder is missing or empty: restore it from git or a fresh download")
	}
	lessons := make([]Lesson, len(names))
	for i, name := range names {
		m, err := manifest.Read(filepath.Join(root, name))
		lessons[i] = Lesson{Name: name, Root: root, Manifest: &m, manifestErr: err}
		if _, err := fmt.Sscanf(name, "lesson%2d-", &lessons[i].Number); err != nil {
			return nil, fmt.Errorf("number the lesson %s: %w", name, err)
		}
	}
	return lessons, nil
}

// NotFoundError says that a person named a lesson, a step, a file or a mistake
// that the course does not have.
type NotFoundError struct{ error }

// NotFoundf formats a NotFoundError.
func NotFoundf(format string, args ...any) error { return NotFoundError{fmt.Errorf(format, args...)} }

// Find returns the lesson that a person means by 4, 04, lesson04, its folder's
// name, or the path of anything in its folder or its solution's.
func Find(lessons []Lesson, name string) (Lesson, error) {
	number, _ := strconv.Atoi(strings.TrimPrefix(name, "lesson")) // 0 is no lesson's
	for _, l := range lessons {
		if l.Number == number || l.Name == name || l.holds(name) {
			return l, nil
		}
	}
	return Lesson{}, NotFoundf("there is no lesson %q: give a number from 1 to %d, or a lesson's folder", name, len(lessons))
}

func (l Lesson) holds(path string) bool {
	if _, err := os.Stat(path); err != nil {
		return false
	}
	path, err := filepath.Abs(path)
	for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
		if sameFile(path, l.Dir()) || sameFile(path, l.SolutionDir()) {
			return true
		}
	}
	return false
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Dir is the folder in which the learner works.
func (l Lesson) Dir() string { return filepath.Join(l.Root, l.Name) }

// SolutionDir is the folder of the lesson's solution.
func (l Lesson) SolutionDir() string { return filepath.Join(l.Root, "solutions", l.Name) }

// StepFiles returns the names of the lesson's step files. Step n is at n-1.
func (l Lesson) StepFiles() ([]string, error) {
	var files []string
	for _, test := range l.Tests() {
		file := l.StepTests[test]
		if _, err := os.Stat(filepath.Join(l.Dir(), file)); err != nil {
			return nil, fmt.Errorf("%s/%s is missing: restore it from git or a fresh download.\n%s", l.Name, file, afterEditingSteps)
		}
		files = append(files, file)
	}
	return files, l.manifestErr
}

const afterEditingSteps = "If you changed the steps, go test ./lab/internal/manual says what " + manifest.File + " needs"

// Steps returns the lesson's steps, after checking that each has its hints and
// its file. Step n is at n-1.
func (l Lesson) Steps() ([]StepHints, error) {
	files, err := l.StepFiles()
	if err != nil {
		return nil, err
	}
	steps, err := l.Hints()
	if err == nil && len(steps) != len(files) {
		return nil, fmt.Errorf("%s has %d steps, and hints for %d.\n%s", l.Name, len(files), len(steps), afterEditingSteps)
	}
	return steps, err
}

// glob returns names within dir, whose own name may hold any character.
func glob(dir, pattern string) ([]string, error) {
	return fs.Glob(os.DirFS(dir), pattern)
}
