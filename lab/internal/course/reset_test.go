package course_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/course/toycourse"
)

func filesIn(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			require.NoError(t, err)
			files[entry.Name()] = string(text)
		}
	}
	return files
}

// Whatever the learner did, a reset gives the fresh lesson, and every byte that
// they wrote is in that reset's own backup, also after later resets.
func TestResetLosesNothing(t *testing.T) {
	lesson := toycourse.New(t)[0]
	toycourse.Write(t, lesson.Dir(), "notes.txt", "not Go, so it stays")
	fresh := filesIn(t, lesson.Dir())
	random := rand.New(rand.NewPCG(1, 2))

	written := map[string]map[string]string{}
	for round := range 12 {
		files := map[string]string{}
		for i, name := range []string{"answer.go", "other.go", "my hélper.go", "mine_test.go", "step02_mine_test.go"} {
			if i == round%5 || random.IntN(2) == 0 {
				files[name] = fmt.Sprintf("// round %d\r\n\xff", round)
				toycourse.Write(t, lesson.Dir(), name, files[name])
			} else if random.IntN(2) == 0 {
				require.NoError(t, os.RemoveAll(filepath.Join(lesson.Dir(), name)))
			}
		}
		report, err := lesson.Reset()
		require.NoError(t, err)
		require.Equal(t, fresh, filesIn(t, lesson.Dir()))
		require.NotContains(t, written, report.Backup)
		written[report.Backup] = files
	}
	for backup, files := range written {
		require.Subset(t, filesIn(t, backup), files)
	}
}

func TestResetLeavesStubsAlone(t *testing.T) {
	lesson := toycourse.New(t)[0]
	toycourse.Write(t, lesson.Dir(), "answer.go", "\ufeff"+strings.ReplaceAll(toycourse.Stub, "\n", "\r\n"))
	report, err := lesson.Reset()
	require.NoError(t, err)
	require.Equal(t, course.ResetReport{}, report)
	require.NoDirExists(t, filepath.Join(lesson.Root, ".backups"))
}

func TestResetChangesNothingWithoutABackup(t *testing.T) {
	lesson := toycourse.New(t)[0]
	toycourse.Write(t, lesson.Dir(), "answer.go", toycourse.Solution)
	toycourse.Write(t, lesson.Root, ".backups", "a file in the way")
	before := filesIn(t, lesson.Dir())
	_, err := lesson.Reset()
	require.ErrorContains(t, err, "nothing was reset")
	require.Equal(t, before, filesIn(t, lesson.Dir()))
}

func TestResetDoesNotGuessWhichTestsAreTheCourses(t *testing.T) {
	lesson := toycourse.New(t)[0]
	require.NoError(t, os.Remove(filepath.Join(lesson.Dir(), "lesson.json")))
	lessons, err := course.LessonsIn(lesson.Root)
	require.NoError(t, err)
	before := filesIn(t, lesson.Dir())
	_, err = lessons[0].Reset()
	require.ErrorContains(t, err, "lesson.json")
	require.Equal(t, before, filesIn(t, lesson.Dir()))
}

func TestResetThatStopsPartWayHasItsBackup(t *testing.T) {
	lesson := toycourse.New(t)[0]
	toycourse.Write(t, lesson.Dir(), "answer.go", toycourse.Solution)
	require.NoError(t, os.Remove(filepath.Join(lesson.Dir(), "other.go")))
	toycourse.Write(t, lesson.Dir(), "other.go/folder", "in the way")
	report, err := lesson.Reset()
	require.ErrorContains(t, err, "your files are in "+report.Backup)
	require.Equal(t, map[string]string{"answer.go": toycourse.Solution}, filesIn(t, report.Backup))
}
