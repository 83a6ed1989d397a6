package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/course/toycourse"
	"temporallab/lab/internal/progress"
	"temporallab/lab/internal/prose"
)

func init() { text.DisableColors() }

// toyCLI returns a cli, and a function that takes what it has said since the last call.
func toyCLI(t *testing.T) (cli, func() string) {
	var out strings.Builder
	c := cli{lessons: toycourse.New(t), cache: progress.Cache{Dir: t.TempDir()}, out: &out}
	return c, func() string {
		defer out.Reset()
		return out.String()
	}
}

func TestProgressAndHintFindTheFirstUnfinishedStep(t *testing.T) {
	t.Parallel()
	c, said := toyCLI(t)
	toycourse.Write(t, c.lessons[0].Dir(), "answer.go", toycourse.Solution)
	require.NoError(t, c.showProgress(t.Context(), false))
	require.Equal(t, `lesson01-toy  ###   3/3  done
lesson02-toy  ...   0/3  not started

Next: read lesson02-toy/README.md

Step 1 of 3: title 1

not written

Edit  answer.go
Hint  go tool lab hint
`, said())

	toycourse.Write(t, c.lessons[1].Dir(), "answer.go", toycourse.Code("ok", "wrong", "ok"))
	require.NoError(t, c.hint(t.Context(), nil, 0, 2))
	require.Equal(t, "Lesson 2, step 2: title 2\n\nHint 1 of 3\nhint 2.2.1\n\nHint 2 of 3\nhint 2.2.2\n\n"+
		"More  go tool lab hint 2 --level 3\n", said())
	require.NoError(t, c.hint(t.Context(), []string{"01"}, 0, 1))
	require.Contains(t, said(), "Every step of lesson 1 passes")

	toycourse.Write(t, c.lessons[1].Dir(), "answer.go", "package toy\n\nvar Answers = nope\n")
	require.NoError(t, c.showProgress(t.Context(), false))
	require.Regexp(t, `(?s)\?/3  does not build.*answer.go:3:15: undefined: nope`, said())
	require.NoError(t, c.hint(t.Context(), nil, 0, 1))
	require.Regexp(t, `(?s)undefined: nope.*hint 2\.2\.1`, said())
}

func TestDefaultLessonIsTheOneYouAreIn(t *testing.T) {
	c, said := toyCLI(t)
	t.Chdir(c.lessons[1].Dir())
	require.NoError(t, c.hint(t.Context(), nil, 0, 1))
	require.Contains(t, said(), "hint 2.1.1")
}

func TestCLIRefusesBadArguments(t *testing.T) {
	c, said := toyCLI(t)
	for says, err := range map[string]error{
		`no lesson "9"`:            c.reset("9"),
		"--level must be":          c.hint(t.Context(), nil, 0, 4),
		"has no step 4":            c.hint(t.Context(), nil, 4, 1),
		`no mistake "../slip"`:     c.showMistake(t.Context(), "1", "../slip", false),
		"is not one of your files": c.diff(c.lessons[0], []string{"nope.go"}, prose.Columns),
	} {
		require.ErrorContains(t, err, says)
		require.ErrorAs(t, err, new(usageError))
	}
	require.Empty(t, said())
}

func TestDiffShowsAddedAndDeletedFilesAsText(t *testing.T) {
	c, said := toyCLI(t)
	lesson := c.lessons[0]
	toycourse.Write(t, lesson.Dir(), "answer.go", strings.ReplaceAll(toycourse.Solution, "\n", "\r\n"))
	toycourse.Write(t, lesson.Dir(), "added.go", "// \x1b[2J\n")
	require.NoError(t, os.Remove(filepath.Join(lesson.Dir(), "other.go")))
	require.NoError(t, c.diff(lesson, nil, prose.Columns))
	diff := said()
	require.Contains(t, diff, `-// \x1b[2J`)
	require.Contains(t, diff, "+// A later step's answer.")
	require.NotContains(t, diff, "answer.go")

	require.NoError(t, c.diff(c.lessons[1], []string{"other.go"}, diffBesideColumns))
	require.Regexp(t, `\n- // TODO +\+ // A later step's answer\.\n`, said())
}

func TestMistakeGivesItsAnswerLast(t *testing.T) {
	t.Parallel()
	c, said := toyCLI(t)
	require.NoError(t, c.listMistakes("1", false))
	list := said()
	require.Contains(t, list, "slip")
	require.NotContains(t, list, "A fortune.")
	require.NoError(t, c.listMistakes("1", true))
	require.Contains(t, said(), "A fortune.")

	toycourse.Write(t, c.lessons[0].Dir(), "answer.go", "the learner's file plays no part")
	require.NoError(t, c.showMistake(t.Context(), "1", "slip", false))
	require.Regexp(t, `(?s)\+\t"off by one".*What goes wrong.*ok  Step 1.*Step 2 of 3.*off by one\n\nIn production\nA fortune`, said())
}

func TestHintIsFoldedButItsCodeIsNot(t *testing.T) {
	code := strings.Repeat("x ", 50) + "x"
	got := hintForScreen(strings.Repeat("word word\n", 10) + "- one\n  item\n- two\n\n```go\n\t" + code + "\n```")
	require.Equal(t, strings.Repeat("word ", 15)+"word\nword word word word\n- one item\n- two\n\n    "+code+"\n", got)
}

func TestLessonCompletions(t *testing.T) {
	lessons := toycourse.New(t)
	name := func(l course.Lesson) []string { return []string{l.Name} }
	require.Equal(t, []string{"1\tlesson01-toy", "2\tlesson02-toy"}, lessonCompletions(lessons, nil, "", nil))
	require.Equal(t, []string{"lesson01-toy", "lesson02-toy"}, lessonCompletions(lessons, nil, "les", nil))
	require.Equal(t, []string{"lesson02-toy"}, lessonCompletions(lessons, []string{"02"}, "", name))
	require.Empty(t, lessonCompletions(lessons, []string{"9"}, "", name))
}
