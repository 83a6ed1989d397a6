package report

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course/toycourse"
)

func TestOnlyAListWithCostsGivesTheAnswersAway(t *testing.T) {
	lesson := toycourse.New(t)[0]
	for _, costs := range []bool{false, true} {
		var list strings.Builder
		require.NoError(t, Mistakes(&list, lesson, costs))
		require.Contains(t, list.String(), "slip")
		require.Equal(t, costs, strings.Contains(list.String(), "A fortune."))
	}
}

func TestAPuzzleGivesItsAnswerLastAndIgnoresTheLearnersFiles(t *testing.T) {
	lesson := toycourse.New(t)[0]
	for _, name := range []string{"answer.go", "step02_mine_test.go"} {
		toycourse.Write(t, lesson.Dir(), name, "this does not compile")
	}
	var out strings.Builder
	require.NoError(t, Puzzle(t.Context(), &out, lesson, "slip", func(context.Context) error {
		out.WriteString("WAIT")
		return nil
	}))
	require.Regexp(t, `(?s)\+\t"off by one".*What goes wrong.*WAIT.*ok  Step 1.*Step 2 of 3.*off by one\n\nIn production\nA fortune`, out.String())
}
