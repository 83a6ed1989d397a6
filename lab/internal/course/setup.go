package course

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"temporallab/lab/internal/proc"
)

// SetupTask downloads or builds something ahead of time.
type SetupTask struct {
	Title         string
	Do            func(context.Context) error
	ShowsProgress bool // by itself
}

// SetupTasks returns all that makes the lessons work offline, in order. The
// task for the server is the caller's, and runs before any step needs it.
func SetupTasks(lessons []Lesson, server SetupTask) []SetupTask {
	goTask := func(title string, args ...string) SetupTask {
		return SetupTask{Title: title, Do: func(ctx context.Context) error {
			var stderr strings.Builder
			if err := (proc.Go{Dir: lessons[0].Root}).Run(ctx, io.Discard, &stderr, args...); err != nil {
				const shown = 15 // the cause comes after a line for each download
				lines := slices.Collect(strings.Lines(stderr.String()))
				return fmt.Errorf("%s%w", strings.Join(lines[max(len(lines)-shown, 0):], ""), err)
			}
			return nil
		}}
	}
	tasks := []SetupTask{
		// go mod download would fetch more than is used, and rewrite go.work.sum.
		// With -e, an error in the learner's files is passed over.
		goTask("Download the Go modules", "list", "-e", "-deps", "-test", "work", "tool"),
		goTask("Build the test kit and the solutions", "build", "./lab/...", "./solutions/..."),
		goTask("Build workflowcheck", "tool", "-n", "workflowcheck"),
		server,
	}
	for _, lesson := range lessons {
		tasks = append(tasks, SetupTask{Title: fmt.Sprintf("Build and vet what lesson %d needs", lesson.Number), Do: lesson.fillCaches})
	}
	return tasks
}

// fillCaches runs the solution's tests, because the learner's files may not
// compile. Vet and workflowcheck each analyse every dependency once, and keep
// the result under their exact flags. Only the real tests get those right.
func (l Lesson) fillCaches(ctx context.Context) error {
	solution, err := l.Solution()
	if err != nil {
		return err
	}
	m, remove, err := l.Assemble(solution)
	if err != nil {
		return err
	}
	defer remove()
	// A step that stalls on a busy machine does no harm here, so all of them run.
	verdict, err := m.Test(ctx, TestOptions{Env: []string{"LAB_ALL=1"}, Flags: []string{"-vet="}})
	if failure, _ := verdict.FirstFailure(); verdict.Broken != "" || verdict.MachineAtFault() {
		return errors.New(strings.TrimSpace(verdict.Broken + failure.Output))
	} else if err != nil {
		return err
	}
	_, err = m.Output(ctx, "test", "./cmd/...")
	return err
}
