// Package export copies a lesson's code and tests into the user's own Go module,
// with every package of the course that they import.
package export

import (
	"context"

	"temporallab/lab/internal/course"
)

// Options say what to export, and where to.
type Options struct {
	Dir  string // a new or empty folder inside the user's module
	Mine bool   // the learner's code instead of the solution
}

// Export writes either the whole folder or nothing. It changes no file that exists.
func Export(ctx context.Context, lesson course.Lesson, options Options) (Report, error) {
	if _, err := lesson.StepFiles(); err != nil { // without its manifest, a lesson would leave nothing out
		return Report{}, err
	}
	to, err := findTarget(options.Dir, lesson.Root)
	if err != nil {
		return Report{}, err
	}
	read := readSolution
	if options.Mine {
		read = readLearner
	}
	top, notes, err := read(lesson)
	if err != nil {
		return Report{}, err
	}
	all, err := gather(lesson, top)
	if err != nil {
		return Report{}, err
	}
	needs, err := compile(ctx, lesson, all)
	if err != nil {
		return Report{}, err
	}
	files, err := all.render(to.importPath)
	if err != nil {
		return Report{}, err
	}
	if err := to.write(files); err != nil {
		return Report{}, err
	}
	return newReport(lesson, to, all, needs, notes), nil
}
