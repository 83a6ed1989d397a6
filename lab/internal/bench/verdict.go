package bench

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/proc"
)

// bareTest is the floor: the least that tests a workflow with the same SDK.
const bareTest = `package bare

import (
	"testing"

	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"
)

func TestBare(t *testing.T) {
	env := new(testsuite.WorkflowTestSuite).NewTestWorkflowEnvironment()
	env.ExecuteWorkflow(func(workflow.Context) error { return nil })
	if err := env.GetWorkflowError(); err != nil {
		t.Fatal(err)
	}
}
`

const firstFailure = "--- FAIL: TestStep01"

// clone is a copy of the workspace as a fresh clone has it, with the bare test
// as one more module.
type clone struct {
	root, bare string
	lessons    []course.Lesson
}

func (b *Bench) newClone(name string) (clone, error) {
	c := clone{root: filepath.Join(b.Scratch, name), bare: filepath.Join(b.Scratch, name, "bare")}
	source := b.Lessons[0].Root
	folders := []string{"lab", "solutions"}
	for _, lesson := range b.Lessons {
		folders = append(folders, lesson.Name)
		lesson.Root = c.root
		c.lessons = append(c.lessons, lesson)
	}
	var err error
	for _, folder := range folders {
		err = errors.Join(err, os.CopyFS(filepath.Join(c.root, folder), os.DirFS(filepath.Join(source, folder))))
	}
	for _, file := range []string{"go.mod", "go.sum", "go.work", "workflowcheck.yaml"} {
		text, readErr := os.ReadFile(filepath.Join(source, file))
		if file == "go.work" {
			text = append(text, "use ./bare\n"...)
		}
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(c.root, file), text, 0o644))
	}
	for _, lesson := range c.lessons {
		_, resetErr := lesson.Reset()
		err = errors.Join(err, resetErr)
	}
	return c, errors.Join(err, os.Mkdir(c.bare, 0o755), write(c.bare, map[string]string{
		"go.mod": "module bare\n\ngo 1.26.0\n", "bare.go": "package bare\n", "bare_test.go": bareTest,
	}))
}

func write(dir string, files map[string]string) (err error) {
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return err
}

// edit changes a package's code, so that it must be compiled and linked again.
func edit(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, fmt.Appendf(text, "\nvar Edit%s = 1\n", rand.Text()), 0o644)
}

// verdicts times from a saved edit to the verdict.
func (b *Bench) verdicts(ctx context.Context) error {
	c, err := b.newClone("verdict")
	if err != nil {
		return err
	}
	bare := afterEdit(ctx, c.bare, "bare.go", "ok", "./...")

	first := c.lessons[0].Dir()
	seconds, err := medians(9, bare, afterEdit(ctx, first, "workflow.go", firstFailure, "./..."))
	if err != nil {
		return err
	}
	b.Report(Row{"Edit to a memory step's verdict", seconds[1], seconds[0], "s", 1.2})

	watched, stop, err := watch(first)
	if err != nil {
		return err
	}
	seconds, err = medians(9, bare, watched)
	stop()
	if err != nil {
		return err
	}
	b.Report(Row{"The same in lab watch", seconds[1], seconds[0], "s", 1.2})

	for _, lesson := range c.lessons {
		solution, err := lesson.Solution()
		if err = errors.Join(err, write(lesson.Dir(), solution)); err != nil {
			return err
		}
		if seconds, err = medians(3, bare, afterEdit(ctx, lesson.Dir(), "workflow.go", "ok", "./...")); err != nil {
			return err
		}
		b.Report(Row{fmt.Sprintf("Edit to verdict, lesson %d solved", lesson.Number), seconds[1], seconds[0], "s", 4})
	}
	return nil
}

// ownTests times from a saved edit to the learner's first test in a solved lesson, to the verdict of the step that judges it.
func (b *Bench) ownTests(ctx context.Context) error {
	c, err := b.newClone("tests")
	if err != nil {
		return err
	}
	bare := afterEdit(ctx, c.bare, "bare.go", "ok", "./...")
	for i, file := range []string{"your_markers_test.go", "your_mocks_test.go", "your_budget_test.go", "your_leak_test.go", "your_chain_test.go"} {
		lesson := c.lessons[i]
		solution, err := lesson.Solution()
		if err = errors.Join(err, write(lesson.Dir(), solution)); err != nil {
			return err
		}
		seconds, err := medians(3, bare, afterEdit(ctx, lesson.Dir(), file, "ok", "-run=^TestStep0[1-6]_", "./..."))
		if err != nil {
			return err
		}
		b.Report(Row{fmt.Sprintf("Edit to a test's verdict, lesson %d", lesson.Number), seconds[1], seconds[0], "s", 6})
	}
	return nil
}

func afterEdit(ctx context.Context, dir, file, wantOutput string, testArgs ...string) func() (time.Duration, error) {
	return func() (time.Duration, error) {
		if err := edit(filepath.Join(dir, file)); err != nil {
			return 0, err
		}
		return timedGo(ctx, dir, nil, wantOutput, append([]string{"test", "-count=1"}, testArgs...)...)
	}
}

// watch starts lab watch in a lesson whose first step fails, and returns a task
// that saves a file and waits for the failure.
func watch(dir string) (task func() (time.Duration, error), stop func(), err error) {
	lab, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	cmd := exec.Command(lab, "watch")
	cmd.Dir = dir
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	process, err := proc.Start(cmd)
	if err != nil {
		return nil, nil, err
	}
	lines := bufio.NewScanner(output)
	awaitLine := func(prefix string) error {
		for lines.Scan() {
			if strings.HasPrefix(lines.Text(), prefix) {
				return nil
			}
		}
		return errors.New("lab watch ended")
	}
	return func() (time.Duration, error) {
		start := time.Now()
		err := errors.Join(edit(filepath.Join(dir, "workflow.go")), awaitLine("Step 1 of"))
		return time.Since(start), err
	}, process.Kill, awaitLine("Step 1 of")
}
