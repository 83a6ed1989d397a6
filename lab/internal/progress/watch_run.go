package progress

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
	"temporallab/lab/internal/stepreport"
)

// watchRun is one run of a lesson's tests, and what the screen shows of it.
type watchRun struct {
	place   // its step is 0 once the lesson is finished
	steps   []course.StepHints
	stop    func()
	testing bool
	passes  bool     // the screen shows some
	failing bool     // the screen shows a failure
	edit    []string // the files that the last failing step named
	hint    int      // the last one shown
}

// start cancels the run in progress, if any, and begins another.
func (w *watcher) start(ctx context.Context, lesson course.Lesson, rerun bool) {
	from := w.Cache.LastStep(lesson)
	var edit []string
	if w.run != nil {
		w.run.stop()
		if w.run.lesson == lesson {
			from, edit = w.run.step, w.run.edit
		}
	}
	if rerun {
		from = 1
	}
	steps, _ := lesson.Steps() // Check reports the same error
	run := &watchRun{place: place{lesson, max(from, 1)}, steps: steps, testing: true, edit: edit}
	w.run = run
	delete(w.finished, lesson)
	w.showHeading()

	options := Options{Rerun: rerun, NeedFailure: true, From: from, Skip: slices.Clone(w.skipped[lesson])}
	run.stop = w.background(ctx, func(running context.Context) {
		options.OnStep = func(step course.StepResult) { w.post(running, func() { w.stepEnded(step) }) }
		standing, err := w.Cache.Check(running, lesson, options)
		w.post(running, func() { w.runEnded(ctx, standing, err) })
	})
}

func (w *watcher) showHeading() {
	w.screen.clear()
	for _, line := range w.news {
		w.printf("%s\n", text.FgGreen.Sprint(line))
	}
	heading := text.Bold.Sprint(w.run.lesson.Name)
	if skipped := w.skipped[w.run.lesson]; len(skipped) > 0 {
		heading += " (skipping " + strings.Trim(fmt.Sprint(skipped), "[]") + ")"
	}
	w.printf("%s\n\n", heading)
}

func (w *watcher) stepEnded(step course.StepResult) {
	switch {
	case step.Status == course.Failed:
		if w.run.failing {
			w.showHeading()
			w.printf("%s\n\n", text.FgRed.Sprint("An earlier step fails too, and it comes first."))
		} else if w.run.passes {
			w.printf("\n")
		}
		w.showFailure(step)
	case step.Status == course.Passed && !w.run.failing && step.Number <= len(w.run.steps):
		w.run.passes = true
		w.printf("%s", report.Passed(w.run.steps[step.Number-1]))
		if step.Number == w.run.step && step.Output != "" {
			w.printf("%s", prose.Escape(step.Output)) // what the step that was just solved has measured
		}
	}
}

// showFailure leaves out the direction to lab hint, because here a key does that.
func (w *watcher) showFailure(step course.StepResult) {
	w.run.step, w.run.failing, w.run.hint = step.Number, true, 0
	w.printf("%s\n", prose.Escape(step.Output))
	if step.Verdict == stepreport.Failed {
		w.run.edit = step.Files
		w.printf("%s\n", step.EditLine())
	}
}

func (w *watcher) runEnded(ctx context.Context, s Standing, err error) {
	w.run.testing = false
	switch {
	case err != nil:
		w.printf("%s\n", prose.Paragraph(prose.Escape(err.Error())))
	case s.Verdict.Broken != "":
		w.run.failing = true
		w.printf("%s\n", report.Failure(s.Verdict))
	case s.Done():
		w.moveOn(ctx)
	default:
		if !w.run.failing { // the verdict came from the cache
			failure, _ := s.Verdict.FirstFailure()
			w.showFailure(failure)
		}
		if s.Untouched {
			w.printf("Begin with %s/README.md\n\n", s.Lesson.Name)
		}
	}
}

// moveOn goes to the next lesson that is not known to be finished.
func (w *watcher) moveOn(ctx context.Context) {
	done := w.run.lesson
	w.finished[done], w.run.step = true, 0
	news := fmt.Sprintf("Lesson %d is done. Compare it with the solution: go tool lab diff %[1]d", done.Number)
	if len(w.skipped[done]) > 0 {
		news = fmt.Sprintf("Lesson %d passes, apart from what you skipped. r goes back to that.", done.Number)
	}
	w.news = append(w.news, news)

	at := slices.Index(w.Lessons, done)
	for _, lesson := range slices.Concat(w.Lessons[at:], w.Lessons[:at]) {
		if !w.finished[lesson] {
			w.start(ctx, lesson, false)
			return
		}
	}
	w.printf("\n%s\nNo lesson is left. A save runs its lesson's tests again.\n\n", text.FgGreen.Sprint(news))
}

func (w *watcher) press(ctx context.Context, key byte) {
	run := w.run
	atStep := run.step >= 1 && run.step <= len(run.steps)
	switch {
	case key == 'h' && atStep:
		w.showHint()
	case key == 'd' && atStep && len(run.edit) == 0:
		w.printf("No step has named a file yet.\n\n")
	case key == 'd':
		// The other files would give later steps away.
		if err := report.Diff(w.Out, run.lesson, run.edit, report.Width()); err != nil {
			w.printf("%s", prose.Paragraph(prose.Escape(err.Error())))
		}
		w.printf("\n")
	case key == 's' && atStep && run.failing:
		w.skipped[run.lesson] = append(w.skipped[run.lesson], run.step)
		w.news = nil
		w.start(ctx, run.lesson, false)
	case key == 'r':
		lesson := run.lesson
		for _, other := range slices.Backward(w.Lessons) {
			if len(w.skipped[other]) > 0 {
				lesson = other
				delete(w.skipped, other)
				delete(w.finished, other)
			}
		}
		w.news = nil
		w.start(ctx, lesson, true)
	}
}

// showHint shows the next hint. After a save has cleared the screen it repeats
// the last one first, so that no hint is given away unasked.
func (w *watcher) showHint() {
	run := w.run
	if run.hint == course.HintsPerStep {
		w.printf("That was the last hint. d shows the solution.\n\n")
		return
	}
	run.hint = max(run.hint+1, w.opened[run.place])
	w.opened[run.place] = run.hint
	w.printf("%s\n", report.Hint(run.steps[run.step-1], run.hint))
}
