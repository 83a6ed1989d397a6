package progress_test

import (
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/course/toycourse"
	"temporallab/lab/internal/progress"
)

func init() { text.DisableColors() }

// toyTracker also returns a function that takes what the tracker has said since the last call.
func toyTracker(t *testing.T) (progress.Tracker, func() string) {
	t.Parallel()
	var out strings.Builder
	return progress.Tracker{Lessons: toycourse.New(t), Cache: progress.Cache{Dir: t.TempDir()}, Out: &out}, func() string {
		defer out.Reset()
		return out.String()
	}
}

func TestProgressAndHintFindTheFirstUnfinishedStep(t *testing.T) {
	c, said := toyTracker(t)
	toycourse.Write(t, c.Lessons[0].Dir(), "answer.go", toycourse.Solution)
	require.NoError(t, c.Overview(t.Context(), course.Lesson{}, false))
	require.Equal(t, `lesson01-toy  ###   3/3  done
lesson02-toy  ...   0/3  not started

Next: read lesson02-toy/README.md

Step 1 of 3: title 1

not written

Edit  answer.go
Hint  go tool lab hint
`, said())

	toycourse.Write(t, c.Lessons[1].Dir(), "answer.go", toycourse.Code("ok", "wrong", "ok"))
	next, err := c.FirstUnfinished(t.Context())
	require.NoError(t, err)
	require.NoError(t, c.Hint(t.Context(), next, 0, 2))
	require.Equal(t, "Lesson 2, step 2: title 2\n\nHint 1 of 3\nhint 2.2.1\n\nHint 2 of 3\nhint 2.2.2\n\n"+
		"More  go tool lab hint 2 --level 3\n", said())
	require.NoError(t, c.Hint(t.Context(), c.Lessons[0], 0, 1))
	require.Contains(t, said(), "Every step of lesson 1 passes")

	toycourse.Write(t, c.Lessons[1].Dir(), "answer.go", "package toy\n\nvar Answers = nope\n")
	require.NoError(t, c.Overview(t.Context(), course.Lesson{}, false))
	require.Regexp(t, `(?s)\?/3  does not build.*answer.go:3:15: undefined: nope`, said())
	require.NoError(t, c.Hint(t.Context(), next, 0, 1))
	require.Regexp(t, `(?s)undefined: nope.*hint 2\.2\.1`, said())
}

func TestALessonIsNotDoneWhileGoTestFails(t *testing.T) {
	for says, file := range map[string][2]string{
		"fmt.Sprintf format %d": {"other.go", "package toy\n\nimport \"fmt\"\n\nfunc F() string { return fmt.Sprintf(\"%d\", \"x\") }\n"},
		"undefined: nope":       {"cmd/worker/main.go", "package main\n\nfunc main() { nope() }\n"},
		"FAIL: TestMine":        {"mine_test.go", toycourse.Test("TestMine", "t.Fail()")},
		"FAIL: TestStep02_Mine": {"step02_mine_test.go", toycourse.Test("TestStep02_Mine", `panic("oh")`)},
	} {
		t.Run(file[0], func(t *testing.T) {
			c, said := toyTracker(t)
			toycourse.Write(t, c.Lessons[0].Dir(), "answer.go", toycourse.Solution)
			toycourse.Write(t, c.Lessons[0].Dir(), file[0], file[1])
			require.NoError(t, c.Overview(t.Context(), course.Lesson{}, false))
			overview := said()
			require.Contains(t, overview, "3/3  go test fails")
			require.Contains(t, overview, says)
			require.NoError(t, c.Hint(t.Context(), c.Lessons[0], 0, 1))
			require.NotContains(t, said(), "Hint 1 of", "no step's hint would help")
		})
	}
}

func TestALearnersOwnTestsAreNotSteps(t *testing.T) {
	c, said := toyTracker(t)
	dir := c.Lessons[0].Dir()
	toycourse.Write(t, dir, "answer.go", toycourse.Solution)
	toycourse.Write(t, dir, "mine_test.go", toycourse.Test("TestStep02_Mine", ""))
	toycourse.Write(t, dir, "step09_mine_test.go", toycourse.Test("TestStep09_Mine", ""))
	require.NoError(t, c.Overview(t.Context(), course.Lesson{}, false))
	require.Contains(t, said(), "###   3/3  done")
}

func TestAMachinesFaultSendsNobodyToEditAFile(t *testing.T) {
	c, said := toyTracker(t)
	toycourse.Write(t, c.Lessons[0].Dir(), "answer.go", toycourse.Code("ok", "machine", "ok"))
	require.NoError(t, c.Overview(t.Context(), course.Lesson{}, false))
	require.Regexp(t, `title 2\n\nmachine\n$`, said())
	require.NoError(t, c.Hint(t.Context(), c.Lessons[0], 0, 1))
	require.Contains(t, said(), "This comes first")
}
