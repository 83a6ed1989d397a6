// Package toycourse writes a tiny workspace, for tests of the code that handles
// the real one. Its lessons import no SDK, so their tests link in a moment, and
// nothing in it depends on the learner's files.
package toycourse

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
)

// Steps is how many steps each lesson has.
const Steps = 3

// Code returns an answer.go that does to each step what is given for it: "ok"
// passes, "hang" never ends, "die" exits, "machine" blames the machine,
// and anything else is the failure.
func Code(step1, step2, step3 string) string {
	return fmt.Sprintf("package toy\n\nvar Answers = []string{\n\t%q,\n\t%q,\n\t%q,\n}\n", step1, step2, step3)
}

// Test returns a file with one test, such as a learner might add.
func Test(name, body string) string {
	return fmt.Sprintf("package toy\n\nimport \"testing\"\n\nfunc %s(t *testing.T) { %s }\n", name, body)
}

// The stubs and the solution of each lesson's answer.go.
var (
	Stub     = Code("not written", "not written", "not written")
	Solution = Code("ok", "ok", "ok")
)

// Other is each lesson's other.go as a stub. The solution's differs.
const Other = "package toy\n\n// TODO\n"

const kit = `package kit

import (
	"cmp"
	"fmt"
	"os"
	"testing"
	"time"
)

var failed bool

func Step(t *testing.T, n int, answer string) {
	if failed {
		t.SkipNow()
	}
	verdict := map[string]string{"ok": "passed", "machine": "machine"}[answer]
	if answer != "die" {
		t.Attr("step", fmt.Sprintf("{%q:%d,%q:[%q],%q:%q}", "number", n, "files", "answer.go", "verdict", cmp.Or(verdict, "failed")))
	}
	switch answer {
	case "ok":
	case "hang":
		time.Sleep(time.Hour)
	case "die":
		os.Exit(1)
	default:
		failed = true
		fmt.Fprintf(t.Output(), "Step %d of 3: title %[1]d\n\n%s\n", n, answer)
		t.FailNow()
	}
}
`

const stepTest = `package toy

import (
	"testing"

	"temporallab/lab/kit"
)

func TestStep0%d_Toy(t *testing.T) { kit.Step(t, %[1]d, Answers[%[1]d-1]) }
`

const lessonJSON = `{"steps": {
	"TestStep01_Toy": "step01_toy_test.go", "TestStep02_Toy": "step02_toy_test.go", "TestStep03_Toy": "step03_toy_test.go"
}}`

const mistake = `step = 2
says = ["off by one"]
cost = "A fortune."

[[edit]]
file = "answer.go"
old = "{\n\t\"ok\",\n\t\"ok\""
new = "{\n\t\"ok\",\n\t\"off by one\""
`

// New writes a workspace of two untouched lessons, in a folder with an awkward name.
func New(t *testing.T) []course.Lesson {
	// On macOS the temporary folder is behind a link, and go.work must be named as go sees it.
	temp, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	root := filepath.Join(temp, "my cöurse [1]")
	Write(t, root, "go.mod", "module temporallab\n\ngo 1.26.0\n")
	Write(t, root, "go.work", "go 1.26.0\n\nuse .\nuse ./lesson01-toy\nuse ./lesson02-toy\n")
	Write(t, root, "lab/kit/kit.go", kit)

	for _, l := range []course.Lesson{{Number: 1, Name: "lesson01-toy", Root: root}, {Number: 2, Name: "lesson02-toy", Root: root}} {
		Write(t, l.Dir(), "lesson.json", lessonJSON)
		Write(t, l.Dir(), "lesson_test.go", "package toy\n")
		Write(t, l.Dir(), "cmd/worker/main.go", "package main\n\nfunc main() {}\n")
		var hints strings.Builder
		for n := 1; n <= Steps; n++ {
			Write(t, l.Dir(), fmt.Sprintf("step0%d_toy_test.go", n), fmt.Sprintf(stepTest, n))
			fmt.Fprintf(&hints, "## Step %d: title %[1]d\n\n", n)
			for level := 1; level <= course.HintsPerStep; level++ {
				fmt.Fprintf(&hints, "### Hint %d\n\nhint %d.%d.%[1]d\n\n", level, l.Number, n)
			}
		}
		Write(t, l.Dir(), "HINTS.md", hints.String())
		Write(t, l.Dir(), "go.mod", "module temporallab/"+l.Name+"\n\ngo 1.26.0\n")
		for _, dir := range []string{l.Dir(), filepath.Join(l.SolutionDir(), "testdata", "stubs")} {
			Write(t, dir, "answer.go", Stub)
			Write(t, dir, "other.go", Other)
		}
		Write(t, l.SolutionDir(), "answer.go", Solution)
		Write(t, l.SolutionDir(), "other.go", "package toy\n\n// A later step's answer.\n")
		Write(t, l.SolutionDir(), "testdata/mistakes/slip.toml", mistake)
	}
	lessons, err := course.LessonsIn(root)
	require.NoError(t, err)
	return lessons
}

// Write saves a file below dir as many editors do, by rename.
func Write(t *testing.T, dir, name, text string) {
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path+"~", []byte(text), 0o644))
	require.NoError(t, os.Rename(path+"~", path))
}
