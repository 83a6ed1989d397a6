package testjudge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	"github.com/gofrs/flock"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/workspace"
)

const (
	subjectVariable = "LAB_JUDGE_SUBJECT"
	skippedExitCode = 3
)

// learnerTest is a test file of the learner's.
type learnerTest struct {
	name, text string
	functions  []string
}

func readTest(path string) (learnerTest, error) {
	text, err := course.ReadText(path)
	if errors.Is(err, os.ErrNotExist) {
		return learnerTest{}, nil
	} else if err != nil {
		return learnerTest{}, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, text, 0)
	if err != nil {
		return learnerTest{}, err
	}
	test := learnerTest{name: filepath.Base(path), text: text}
	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil && strings.HasPrefix(f.Name.Name, "Test") {
			test.functions = append(test.functions, f.Name.Name)
		}
	}
	return test, nil
}

// driver has a test for each of the learner's, under the same name, so that a
// test which runs its own binary again finds itself.
var driver = template.Must(template.New("").Parse(`package judge

import (
	"os"
	"strconv"
	"sync/atomic"
	"testing"

	_ "{{.Kit}}" // finds the course's server
{{range $i, $_ := .Subjects}}	test{{$i}} "{{$.Module}}/subject{{$i}}/test"
{{end}})

var skipped atomic.Bool

func TestMain(m *testing.M) {
	if m.Run(); skipped.Load() {
		os.Exit({{.Skipped}})
	}
}

func run(t *testing.T, tests ...func(*testing.T)) {
	t.Cleanup(func() { skipped.CompareAndSwap(false, t.Skipped()) })
	subject, _ := strconv.Atoi(os.Getenv("{{.Variable}}"))
	tests[subject](t)
}
{{range $name := .Functions}}
func {{$name}}(t *testing.T) { run(t{{range $i, $_ := $.Subjects}}, test{{$i}}.{{$name}}{{end}}) }
{{end}}`))

// compileError is what the compiler said about the learner's test.
type compileError string

func (e compileError) Error() string { return string(e) }

// build links the binary. Its folder is always the same one, so that Go's cache
// has the answers already and compiles only the test. release unlocks the folder.
func build(ctx context.Context, lesson course.Lesson, test learnerTest, subjects []*subject) (binary string, release func(), err error) {
	cache, err := workspace.CacheDir()
	dir := filepath.Join(cache, "judge", fmt.Sprintf("%.8x", sha256.Sum256([]byte(lesson.Dir()+test.name))))
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(dir), 0o755)); err != nil {
		return "", nil, err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return "", nil, err
	}
	release = func() { _ = errors.Join(os.RemoveAll(dir), lock.Unlock()) }
	defer func() {
		if err != nil {
			_ = errors.Join(os.RemoveAll(dir), lock.Unlock())
		}
	}()

	files, err := filesOf(lesson, test, subjects)
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
		return "", nil, err
	}
	module, err := lesson.WriteModule(dir, files)
	if err != nil {
		return "", nil, err
	}
	binary = filepath.Join(module.Dir, "judge.test.exe")
	// Flags that were meant for the steps, such as -race or -cover, would only slow this down.
	_, err = module.With("GOFLAGS=").Output(ctx, "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary, ".")
	if said := fmt.Sprint(err); strings.Contains(said, test.name+":") {
		_, problems, _ := strings.Cut(said, test.name+":")
		problems, _, _ = strings.Cut(problems, "\n#") // each copy of the test says the same
		return "", nil, compileError(test.name + ":" + problems)
	}
	return binary, release, err
}

func filesOf(lesson course.Lesson, test learnerTest, subjects []*subject) (map[string]string, error) {
	module := workspace.Module + "/" + lesson.Name
	files := map[string]string{}
	for i, s := range subjects {
		folder := fmt.Sprint("subject", i)
		for name, text := range s.answer {
			if !strings.HasSuffix(name, "_test.go") {
				files[folder+"/"+name] = text
			}
		}
		// Under another name the test is an ordinary package. Its errors keep the learner's name for it.
		text := strings.ReplaceAll(lesson.AsLearners(test.text), `"`+module+`"`, `"`+module+"/"+folder+`"`)
		files[folder+"/test/learner.go"] = "//line " + test.name + ":1\n" + text
	}
	var text strings.Builder
	err := driver.Execute(&text, struct {
		Module, Kit, Variable string
		Skipped               int
		Subjects              []*subject
		Functions             []string
	}{module, workspace.Module + "/lab/labtest", subjectVariable, skippedExitCode, subjects, test.functions})
	files["judge_test.go"] = text.String()
	return files, err
}
