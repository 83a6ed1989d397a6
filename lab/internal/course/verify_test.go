package course_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/course/toycourse"
)

func TestVerifyFindsAMistakeThatGetsThrough(t *testing.T) {
	cases, err := course.CasesMatching(toycourse.New(t)[:1], regexp.MustCompile("mistake/"))
	require.NoError(t, err)
	harmless := cases[0]
	harmless.Answer, err = harmless.Lesson.Solution()
	require.NoError(t, err)

	outcomes, err := course.Verify(t.Context(), append(cases, harmless), course.VerifyOptions{Count: 1, Jobs: 2, OnJudged: func(course.Case) {}})
	require.NoError(t, err)
	require.Empty(t, outcomes[0].Mismatch)
	require.Equal(t, "it passes, and must fail at step 2", outcomes[1].Mismatch)
}
