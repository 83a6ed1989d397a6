package course_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
)

const hintsSample = "# Hints\n\nIntro.\n\n## Step 1: add `two`\n\n### Hint 1\n\nOne,\nwrapped.\n\n### Hint 2\n\nTwo.\n\n" +
	"### Hint 3\n\n```go\n## Step 9: only code\n\n### Hint 1\n```\n\n## Further reading\n\nNo hint.\n"

func TestParseHints(t *testing.T) {
	want := []course.StepHints{{Number: 1, Title: "add `two`", Hints: []string{
		"One,\nwrapped.", "Two.", "```go\n## Step 9: only code\n\n### Hint 1\n```",
	}}}
	for _, text := range []string{hintsSample, strings.ReplaceAll(hintsSample, "\n", "\r\n")} {
		got, err := course.ParseHints(text)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestParseHintsNamesTheFault(t *testing.T) {
	for _, c := range []struct{ old, new, says string }{
		{"## Step 1:", "## Step 2:", `line 5: want "## Step 1: "`},
		{": add `two`", ":", `line 5: want "## Step 1: "`},
		{"### Hint 2", "### Hint 3", `line 12: want "### Hint 2"`},
		{"### Hint 3", "", "step 1 has 2 hints, not 3"},
		{"Two.", "", "hint 2 of step 1 is empty"},
		{"```\n", "", "never closed"},
		{hintsSample, "", `no "## Step 1: "`},
	} {
		_, err := course.ParseHints(strings.Replace(hintsSample, c.old, c.new, 1))
		require.ErrorContains(t, err, c.says)
	}
}
