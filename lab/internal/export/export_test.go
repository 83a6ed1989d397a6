package export_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/course/toycourse"
	"temporallab/lab/internal/export"
	"temporallab/lab/internal/proc"
)

const (
	code = `package toy

import (
	"temporallab/lab/greet"
	other "temporallab/solutions/lesson01-toy"
)

func Answer() string { return greet.Hello + other.Engine() + "WHOSE" }
`
	test = `package toy_test

import (
	"os"
	"testing"

	"temporallab/FOLDER"
)

// WHOSE test
func TestNAME(t *testing.T) {
	if want, _ := os.ReadFile("testdata/want.json"); toy.Answer() != string(want) {
		t.Fatal(toy.Answer())
	}
}
`
	stubTest = "package toy_test\n\n// TODO\n"

	engine = `package toy

import (
	"math/rand/v2"
	"strings"

	"temporallab/lab/scores"
)

// Engine stays.
func Engine() string { return strings.ToLower("ENGINE ") }

// Workflow goes.
type Workflow struct{} // and so does this

func (*Workflow) Run() int { return rand.N(scores.Top) }
`
)

func fill(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

// newLesson returns a toy lesson that imports another's solution and the kit. The learner has written one test of two.
func newLesson(t *testing.T) course.Lesson {
	lesson := toycourse.New(t)[1]
	lesson.Export.LeaveOut = map[string][]string{".": {"guesses.go"}, "solutions/lesson01-toy": {"Workflow"}}
	lesson.Export.Also = []string{"lab/greet/greettest"}
	lesson.Export.Replace = []string{"The greeting."}
	solution, own := "solutions/"+lesson.Name, lesson.Name
	for name, text := range map[string]string{
		"lab/greet/greet.go":                        "package greet\n\nimport \"temporallab/lab/internal/word\"\n\nconst Hello = word.Hello\n",
		"lab/greet/greettest/check.go":              "package greettest\n\nimport _ \"temporallab/lab/greet\"\n",
		"lab/greet/greet_test.go":                   "package greet\n",
		"lab/greet/greet_plan9.go":                  "package greet\n\nimport _ \"temporallab/lab/internal/elsewhere\"\n",
		"lab/internal/word/word.go":                 "package word\n\nconst Hello = \"hello \"\n",
		"lab/internal/elsewhere/plan9.go":           "package elsewhere\n",
		"lab/internal/workspace/root.go":            "package workspace\n",
		"lab/steps/steps.go":                        "package steps\n\nimport _ \"temporallab/lab/internal/workspace\"\n",
		"lab/scores/scores.go":                      "package scores\n\nconst Top = 1\n",
		"solutions/lesson01-toy/engine.go":          engine,
		solution + "/code.go":                       fill(code, "WHOSE", "solution"),
		solution + "/guesses.go":                    "package toy\n\nconst Guess = 1\n",
		solution + "/solution_test.go":              "package toy_test\n",
		solution + "/your_a_test.go":                fill(test, "FOLDER", solution, "NAME", "A", "WHOSE", "solution"),
		solution + "/your_b_test.go":                fill(test, "FOLDER", solution, "NAME", "B", "WHOSE", "solution"),
		solution + "/testdata/want.json":            "hello engine solution",
		own + "/code.go":                            "\ufeff" + fill(code, "WHOSE", "learner", "\n", "\r\n"),
		own + "/guesses.go":                         "package toy\n\nconst Guess, unused = 1, 2\n",
		own + "/notes_test.go":                      "package toy\n",
		own + "/your_a_test.go":                     fill(test, "FOLDER", own, "NAME", "A", "WHOSE", "learner"),
		own + "/your_b_test.go":                     fill(stubTest, "\n", "\r\n"),
		own + "/testdata/want.json":                 "hello engine learner",
		solution + "/testdata/stubs/your_a_test.go": stubTest,
		solution + "/testdata/stubs/your_b_test.go": stubTest,
	} {
		toycourse.Write(t, lesson.Root, name, text)
	}
	return lesson
}

func newModule(t *testing.T) string {
	temp, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	dir := filepath.Join(temp, "my café [2]")
	toycourse.Write(t, dir, "go.mod", "module example.com/work\n\ngo 1.26.0\n")
	return dir
}

// tree returns the files below dir. An empty folder counts as a file.
func tree(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		if inside, _ := os.ReadDir(filepath.Join(dir, name)); !entry.IsDir() || len(inside) == 0 {
			text, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(text)
		}
		return nil
	}))
	return files
}

func goTest(t *testing.T, module string) string {
	var out strings.Builder
	err := proc.Go{Dir: module}.With("GOWORK=off").Run(t.Context(), &out, &out, "test", "-v", "./...")
	require.NoError(t, err, out.String())
	return out.String()
}

func TestASolutionPassesItsTestsWithTheCourseDeleted(t *testing.T) {
	lesson, module := newLesson(t), newModule(t)
	dir := filepath.Join(module, "internal", "batch")

	report, err := export.Export(t.Context(), lesson, export.Options{Dir: dir})
	require.NoError(t, err)

	files := tree(t, dir)
	require.Equal(t, []string{
		"a_test.go", "answer.go", "b_test.go", "code.go", "greet/greet.go", "greet/greet_plan9.go", "greet/greettest/check.go",
		"internal/elsewhere/plan9.go", "internal/word/word.go", "other.go", "testdata/want.json", "toy/answer.go", "toy/engine.go", "toy/other.go",
	}, slices.Sorted(maps.Keys(files)))
	require.Equal(t, "package toy\n\nimport (\n\t\"strings\"\n)\n\n// Engine stays.\nfunc Engine() string { return strings.ToLower(\"ENGINE \") }\n",
		files["toy/engine.go"])
	require.Contains(t, files["a_test.go"], `toy "example.com/work/internal/batch"`)
	require.Len(t, tree(t, module), len(files)+1, "only go.mod is beside the export")
	require.Contains(t, report.String(), "- The greeting.")
	require.Contains(t, report.String(), export.MinimumSDK)
	require.Empty(t, report.Upgrades)

	require.NoError(t, os.RemoveAll(lesson.Root))
	require.Contains(t, goTest(t, module), "--- PASS: TestB")
}

func TestMineTakesTheSolutionsTestOnlyForAStub(t *testing.T) {
	lesson, module := newLesson(t), newModule(t)
	dir := filepath.Join(module, "toy")
	require.NoError(t, os.Mkdir(dir, 0o755)) // an empty folder will do

	report, err := export.Export(t.Context(), lesson, export.Options{Dir: dir, Mine: true})
	require.NoError(t, err)

	files := tree(t, dir)
	require.Equal(t, []string{"b_test.go", "a_test.go"}, report.Tests)
	require.Contains(t, files["a_test.go"], "// learner test")
	require.Contains(t, files["b_test.go"], "// solution test")
	require.NotContains(t, files, "guesses.go")
	require.Equal(t, []string{
		"You have not written your_b_test.go, so the export has the solution's test in its place.",
		"notes_test.go stays behind. To export it, call it your_notes_test.go.",
	}, report.Notes)
	require.Contains(t, goTest(t, module), "--- PASS: TestB", "the solution's test runs on the learner's code")
}

func TestWhatTheCodeUsesIsNotLeftOut(t *testing.T) {
	lesson, module := newLesson(t), newModule(t)
	toycourse.Write(t, lesson.Dir(), "more.go",
		"package toy\n\nimport first \"temporallab/solutions/lesson01-toy\"\n\nvar More = Guess + new(first.Workflow).Run()\n")

	_, err := export.Export(t.Context(), lesson, export.Options{Dir: filepath.Join(module, "batch"), Mine: true})

	require.NoError(t, err)
	require.Subset(t, slices.Collect(maps.Keys(tree(t, module))), []string{"batch/guesses.go", "batch/scores/scores.go"})
}

func TestAnOldModuleIsToldWhatToUpgrade(t *testing.T) {
	lesson, module := newLesson(t), newModule(t)
	const old = "module example.com/work\n\ngo 1.22\n\nrequire go.temporal.io/sdk v1.50.0\n"
	toycourse.Write(t, module, "go.mod", old)

	report, err := export.Export(t.Context(), lesson, export.Options{Dir: filepath.Join(module, "batch")})

	require.NoError(t, err)
	require.Contains(t, report.String(), "go get go@1.26.0 go.temporal.io/sdk@")
	require.Equal(t, old, tree(t, module)["go.mod"])
}

func TestARefusalWritesNothing(t *testing.T) {
	for name, c := range map[string]struct{ dir, file, text, says string }{
		"a folder with files":    {dir: "taken", says: "is not empty"},
		"the module's own":       {dir: ".", says: "is not empty"},
		"a file":                 {dir: "go.mod", says: "cannot be used as a folder"},
		"no module":              {dir: "../elsewhere/batch", says: "not inside a Go module"},
		"another clone":          {dir: "clone/batch", says: "inside a copy of the course"},
		"a broken go.mod":        {dir: "broken/batch", says: "has no module line"},
		"no import path":         {dir: "my batch", says: "part of an import path"},
		"a folder that go skips": {dir: "_old/batch", says: `skips a folder that is called "_old"`},
		"a syntax error":         {file: "other.go", text: "package toy\n\nfunc {", says: "does not compile:\nlesson02-toy/other.go:3"},
		"a type error":           {file: "other.go", text: "package toy\n\nvar _ int = \"\"\n", says: "does not compile:\nlesson02-toy/other.go:3"},
		"an error in a test":     {file: "your_c_test.go", text: "package toy\n\nvar _ = nope\n", says: "lesson02-toy/your_c_test.go:3:9: undefined: nope"},
		"a missing package":      {file: "other.go", text: "package toy\n\nimport _ \"temporallab/lab/nope\"\n", says: "there is no Go code in lab/nope"},
		"the course's own kit": {
			file: "your_c_test.go", text: "package toy\n\nimport _ \"temporallab/lab/steps\"\n",
			says: "your_c_test.go imports temporallab/lab/steps, which works only inside the course",
		},
	} {
		t.Run(name, func(t *testing.T) {
			lesson, module := newLesson(t), newModule(t)
			toycourse.Write(t, module, "taken/notes.txt", "mine")
			toycourse.Write(t, module, "clone/go.mod", "module temporallab\n")
			toycourse.Write(t, module, "broken/go.mod", "")
			if c.file != "" {
				c.dir = "new/batch"
				toycourse.Write(t, lesson.Dir(), c.file, c.text)
			}
			before := tree(t, filepath.Dir(module))

			_, err := export.Export(t.Context(), lesson, export.Options{Dir: filepath.Join(module, c.dir), Mine: true})

			require.ErrorContains(t, err, c.says)
			require.Equal(t, before, tree(t, filepath.Dir(module)))
		})
	}
}

func TestTheCourseIsRefusedAlsoThroughALink(t *testing.T) {
	lesson, module := newLesson(t), newModule(t)
	_, err := export.Export(t.Context(), lesson, export.Options{Dir: filepath.Join(lesson.Dir(), "batch")})
	require.ErrorContains(t, err, "is inside the course")

	if err := os.Symlink(lesson.Dir(), filepath.Join(module, "link")); err != nil {
		t.Skip("this user cannot make links:", err)
	}
	_, err = export.Export(t.Context(), lesson, export.Options{Dir: filepath.Join(module, "link", "batch")})
	require.ErrorContains(t, err, "is inside the course")
}
