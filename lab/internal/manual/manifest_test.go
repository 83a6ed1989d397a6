package manual_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
)

// A learner may add tests with names like the steps', so the hints decide how
// many steps there are, and files beyond the list are no fault.
func TestEachManifestListsItsSteps(t *testing.T) {
	stepTest := regexp.MustCompile(`(?m)^func (TestStep\d\d_\w+)\(`)
	lessons, err := course.Lessons()
	require.NoError(t, err)
	for _, lesson := range lessons {
		files, err := fs.Glob(os.DirFS(lesson.Dir()), "step[0-9][0-9]_*_test.go")
		require.NoError(t, err)
		onDisk := map[string]string{}
		for _, file := range files {
			for _, match := range stepTest.FindAllStringSubmatch(read(t, lesson.Dir(), file), -1) {
				onDisk[match[1]] = file
			}
		}
		_, err = lesson.Steps()
		if err != nil || slices.ContainsFunc(lesson.Tests(), func(test string) bool { return onDisk[test] != lesson.StepTests[test] }) {
			list, _ := json.MarshalIndent(onDisk, "  ", "  ") // plain strings
			t.Errorf("%s/lesson.json, its step files and its hints disagree (%v).\nBy the files, it should have:\n  \"steps\": %s", lesson.Name, err, list)
		}
	}
}
