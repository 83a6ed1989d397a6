package course

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"temporallab/lab/internal/manifest"
	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/workspace"
)

// givenFiles returns the files of the lesson's folder that the course provides
// and the learner does not edit.
func (l Lesson) givenFiles() ([]string, error) {
	steps, stepsErr := l.StepFiles()
	data, dataErr := glob(l.Dir(), "testdata/*.json")
	return slices.Concat(steps, data, []string{manifest.File, "lesson_test.go", "cmd/worker/main.go"}), errors.Join(stepsErr, dataErr)
}

// Module is a Go module that holds a lesson's tests and an answer.
type Module struct {
	proc.Go
	lesson Lesson
}

// InPlace returns the learner's own folder as a Module.
func (l Lesson) InPlace() Module { return Module{proc.Go{Dir: l.Dir()}, l} }

// Assemble puts the lesson's tests and an answer in a scratch module, which
// holds nothing of the learner's. Call remove when done with it.
//
// go test -overlay would need no copy, but -cover and any tool that a test
// starts ignore an overlay, and would silently judge the learner's files.
func (l Lesson) Assemble(answer Answer) (m Module, remove func(), err error) {
	files, err := l.scratchFiles(answer)
	if err != nil {
		return Module{}, nil, err
	}
	dir, remove, err := proc.TempDir()
	if err != nil {
		return Module{}, nil, err
	}
	if m, err = l.WriteModule(dir, files); err != nil {
		remove()
		return Module{}, nil, err
	}
	return m, remove, nil
}

// WriteModule makes dir a module with the lesson's name, which can import the rest of the course.
func (l Lesson) WriteModule(dir string, files map[string]string) (Module, error) {
	rootModule, err := ReadText(filepath.Join(l.Root, "go.mod"))
	goLine := regexp.MustCompile(`(?m)^go .*\n`).FindString(rootModule)
	files = maps.Clone(files)
	files["go.mod"] = "module " + workspace.Module + "/" + l.Name + "\n" + goLine
	files["go.work"] = goLine + "use .\nuse " + strconv.Quote(l.Root) + "\n"
	for name, text := range files {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	}
	// On macOS the temporary folder is behind a link, and go.work must be named as go sees it.
	dir, linkErr := filepath.EvalSymlinks(dir)
	if err = errors.Join(err, linkErr); err != nil {
		return Module{}, fmt.Errorf("assemble %s: %w", l.Name, err)
	}
	return Module{proc.Go{Dir: dir, Env: []string{"GOWORK=" + filepath.Join(dir, "go.work")}}, l}, nil
}

func (l Lesson) scratchFiles(answer Answer) (map[string]string, error) {
	files := map[string]string{}
	maps.Copy(files, answer)
	given, err := l.givenFiles()
	if err != nil {
		return nil, err
	}
	for _, name := range given {
		if files[name], err = ReadText(filepath.Join(l.Dir(), name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}
