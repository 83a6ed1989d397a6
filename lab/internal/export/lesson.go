package export

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/workspace"
)

// The tests that stand without the course have this prefix, which they lose in an export.
const (
	testPrefix = "your_"
	testFiles  = testPrefix + "*_test.go"
)

// readSolution returns the solution with its tests, and the histories that they read.
func readSolution(lesson course.Lesson) (top *pkg, notes []string, err error) {
	if top, err = readPackage(lesson.Root, "solutions/"+lesson.Name); err != nil {
		return nil, nil, err
	}
	tests, err := readFiles(lesson.SolutionDir(), testFiles)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		if err := top.addTest(top.from, name, tests[name]); err != nil {
			return nil, nil, err
		}
	}
	// The folders in a solution's testdata are the course's: stubs, mistakes and alternatives.
	top.data, err = readFiles(lesson.SolutionDir(), "testdata/*.json")
	return top, nil, err
}

// readLearner returns the learner's code and tests. For a test that they have not written, it takes the solution's.
func readLearner(lesson course.Lesson) (top *pkg, notes []string, err error) {
	if top, err = readPackage(lesson.Root, lesson.Name); err != nil {
		return nil, nil, err
	}
	own, ownErr := readFiles(lesson.Dir(), "*_test.go")
	solved, solvedErr := readFiles(lesson.SolutionDir(), testFiles)
	stubs, stubsErr := readFiles(filepath.Join(lesson.SolutionDir(), "testdata", "stubs"), testFiles)
	if err := errors.Join(ownErr, solvedErr, stubsErr); err != nil {
		return nil, nil, err
	}
	top.data = map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(solved)) {
		if text, has := own[name]; has && !bytes.Equal(bytes.TrimSpace(text), bytes.TrimSpace(stubs[name])) {
			continue
		}
		delete(own, name)
		notes = append(notes, fmt.Sprintf("You have not written %s, so the export has the solution's test in its place.", name))
		solution := strconv.Quote(workspace.Module + "/solutions/" + lesson.Name)
		text := bytes.ReplaceAll(solved[name], []byte(solution), []byte(strconv.Quote(top.importPath())))
		if err := top.addTest("solutions/"+lesson.Name, name, text); err != nil {
			return nil, nil, err
		}
		if top.data, err = readFiles(lesson.SolutionDir(), "testdata/*.json"); err != nil {
			return nil, nil, err
		}
	}
	steps := slices.Collect(maps.Values(lesson.StepTests))
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if isOwn, _ := filepath.Match(testFiles, name); isOwn {
			if err := top.addTest(top.from, name, own[name]); err != nil {
				return nil, nil, err
			}
		} else if name != "lesson_test.go" && !slices.Contains(steps, name) {
			notes = append(notes, fmt.Sprintf("%s stays behind. To export it, call it %s.", name, testPrefix+name))
		}
	}
	return top, notes, top.addTestdata(lesson.Dir())
}

func (p *pkg) addTest(folder, name string, text []byte) error {
	f, err := parse(strings.TrimPrefix(name, testPrefix), folder+"/"+name, text)
	if err == nil {
		p.files = append(p.files, f)
	}
	return err
}

func (p *pkg) addTestdata(dir string) error {
	if !exists(filepath.Join(dir, "testdata")) {
		return nil
	}
	return fs.WalkDir(os.DirFS(dir), "testdata", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			p.data[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	})
}
