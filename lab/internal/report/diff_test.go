package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/course/toycourse"
	"temporallab/lab/internal/prose"
)

func diffOf(t *testing.T, lesson course.Lesson, width int, files ...string) string {
	var out strings.Builder
	require.NoError(t, Diff(&out, lesson, files, width))
	return out.String()
}

func TestDiffShowsAddedAndDeletedFilesAsText(t *testing.T) {
	lessons := toycourse.New(t)
	toycourse.Write(t, lessons[0].Dir(), "answer.go", toycourse.Solution)
	toycourse.Write(t, lessons[0].Dir(), "added.go", "// \x1b[2J\n")
	require.NoError(t, os.Remove(filepath.Join(lessons[0].Dir(), "other.go")))
	diff := diffOf(t, lessons[0], prose.Columns)
	require.Contains(t, diff, `-// \x1b[2J`)
	require.Contains(t, diff, "+// A later step's answer.")
	require.NotContains(t, diff, "answer.go")

	require.Regexp(t, `\n- // TODO +\+ // A later step's answer\.\n`, diffOf(t, lessons[1], diffBesideColumns, "other.go"))
}

func TestDiffIgnoresHowAnEditorSavedAFile(t *testing.T) {
	lesson := toycourse.New(t)[0]
	crlf := strings.ReplaceAll(toycourse.Solution, "\n", "\r\n")
	for _, saved := range []string{crlf, "\ufeff" + toycourse.Solution, "\ufeff" + strings.TrimSpace(crlf)} {
		toycourse.Write(t, lesson.Dir(), "answer.go", saved)
		require.Contains(t, diffOf(t, lesson, prose.Columns, "answer.go"), "No difference", "%q", saved)
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		saved, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		require.NoError(t, err)
		toycourse.Write(t, lesson.Dir(), "answer.go", saved)
		require.ErrorContains(t, Diff(new(strings.Builder), lesson, nil, prose.Columns), "answer.go is saved as UTF-16")
	}
}
