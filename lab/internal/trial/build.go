package trial

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/proc"
)

// Program is a lesson's cmd/worker, built with one answer. Any number of runs
// may share it.
type Program struct {
	Lesson course.Lesson
	Remove func() // deletes the program
	dir    string
}

// CompileError is what the go command said about an answer.
type CompileError struct{ Output string }

// Error indents the compiler's lines, so that they are not wrapped.
func (e CompileError) Error() string {
	return "The code does not compile:\n\n  " + strings.ReplaceAll(e.Output, "\n", "\n  ")
}

// blamesALine tells an error in the lesson's files from a failed download or a full disk.
var blamesALine = regexp.MustCompile(`(?m)^(?:\.[/\\])?(?:cmd.worker.)?[^/\\:]+\.go:\d+`)

// Build builds a lesson's worker. A nil answer means the learner's folder as it is.
func Build(ctx context.Context, lesson course.Lesson, answer course.Answer) (*Program, error) {
	module := lesson.InPlace()
	if answer != nil {
		assembled, remove, err := lesson.Assemble(answer)
		if err != nil {
			return nil, err
		}
		defer remove()
		module = assembled
	}
	dir, remove, err := proc.TempDir()
	if err != nil {
		return nil, err
	}
	p := &Program{Lesson: lesson, Remove: remove, dir: dir}

	// Leaving out the debugger's tables halves the link. Stack traces keep their lines.
	if _, err := module.Output(ctx, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", p.path(), "./cmd/worker"); err != nil {
		p.Remove()
		if ctx.Err() == nil && blamesALine.MatchString(err.Error()) {
			return nil, CompileError{err.Error()}
		}
		return nil, fmt.Errorf("build lesson %d's worker: %w", lesson.Number, err)
	}
	return p, nil
}

// Windows needs the extension, and other systems do not mind it.
func (p *Program) path() string { return filepath.Join(p.dir, "worker.exe") }
