package main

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

func TestDefaultLessonIsTheOneYouAreInOrElseTheFirstUnfinished(t *testing.T) {
	c := cli{lessons: toycourse.New(t), cache: progress.Cache{Dir: t.TempDir()}}
	chosen := func(args ...string) int {
		lesson, err := c.choose(t.Context(), args)
		require.NoError(t, err)
		return lesson.Number
	}
	require.Equal(t, 1, chosen())
	t.Chdir(c.lessons[1].Dir())
	require.Equal(t, 2, chosen())
	require.Equal(t, 1, chosen("01"))
}

func TestABadArgumentIsAUsageError(t *testing.T) {
	for says, args := range map[string]string{
		`no lesson "9"`:                 "reset 9",
		"--level must be":               "hint 1 --level 4",
		"has no step 99":                "hint 1 --level 1 --step 99",
		`no mistake "../slip"`:          "mistake 1 ../slip",
		"is not one of your files":      "diff 1 nope.go",
		"no answer matches":             "verify --only no-such-answer",
		"name either files":             "history --workflow-id=", // a flag keeps its value from an earlier case
		"either --cluster or --address": "history --workflow-id x",
		"give --items and --latency":    "estimate",
		"a lesson and a folder":         "export 1",
	} {
		var out strings.Builder
		root.SetOut(&out)
		root.SetArgs(strings.Fields(args))
		err := root.ExecuteContext(t.Context())
		require.ErrorContains(t, err, says)
		require.True(t, isUsageError(err), args)
		require.Empty(t, out.String())
	}
}

func TestLessonCompletions(t *testing.T) {
	lessons := toycourse.New(t)
	name := func(l course.Lesson) []string { return []string{l.Name} }
	require.Equal(t, []string{"1\tlesson01-toy", "2\tlesson02-toy"}, lessonCompletions(lessons, nil, "", nil))
	require.Equal(t, []string{"lesson01-toy", "lesson02-toy"}, lessonCompletions(lessons, nil, "les", nil))
	require.Equal(t, []string{"lesson02-toy"}, lessonCompletions(lessons, []string{"02"}, "", name))
	require.Empty(t, lessonCompletions(lessons, []string{"9"}, "", name))
}
