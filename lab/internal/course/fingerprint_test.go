package course_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course/toycourse"
)

func TestFingerprintFollowsWhatTheTestsDependOn(t *testing.T) {
	lesson := toycourse.New(t)[1]
	for _, c := range []struct {
		file, text string
		matters    bool
	}{
		{"lesson02-toy/answer.go", toycourse.Stub, false},
		{"lesson02-toy/answer.go", strings.ReplaceAll(toycourse.Stub, "\n", "\r\n"), false},
		{"lesson02-toy/answer.go", toycourse.Solution, true},
		{"lesson02-toy/step01_toy_test.go", `import "temporallab/lab/kit"`, true},
		{"lesson02-toy/testdata/history.json", "{}", true},
		{"lesson02-toy/mine/mine.go", "package mine", true},
		{"lesson02-toy/lesson.json", "{}", true},
		{"lesson02-toy/README.md", "notes", false},
		{"lesson02-toy/.#answer.go", "an editor's lock", false},
		{"lesson02-toy/lesson.test", "a binary", false},
		{"lesson01-toy/answer.go", toycourse.Solution, false},
		{"go.mod", "module temporallab", true},
		{"workflowcheck.yaml", "decls:", true},
		{"lab/deep/deep.go", "package deep", false},
		{"lab/kit/more.go", `import "temporallab/lab/deep"`, true},
		{"lab/deep/deep.go", `import "temporallab/lab/kit"`, true},
		{"lab/kit/kit_test.go", "package kit", false},
		{"solutions/lesson01-toy/answer.go", "package before", false},
		{"lesson02-toy/added.go", `does not parse ( "temporallab/solutions/lesson01-toy"`, true},
		{"solutions/lesson01-toy/answer.go", "package after", true},
	} {
		before, err := lesson.Fingerprint()
		require.NoError(t, err)
		toycourse.Write(t, lesson.Root, c.file, c.text)
		after, err := lesson.Fingerprint()
		require.NoError(t, err)
		require.Equal(t, c.matters, before != after, "%s becomes %q", c.file, c.text)
	}
}
