package progress

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
	"temporallab/lab/internal/server"
)

// ErrInterrupted ends a watch that has read Ctrl-C as a key.
var ErrInterrupted = errors.New("interrupted")

// Watch runs a lesson's tests on each save, and moves on as they pass, until
// the learner quits.
func (t Tracker) Watch(ctx context.Context, lesson course.Lesson) error {
	screen := screen{out: t.Out, terminal: report.IsTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"}
	keyboard, err := openKeyboard(ctx, os.Stdin, screen.terminal && report.IsTerminal(os.Stdin))
	if err != nil {
		return err
	}
	defer keyboard.close()
	defer screen.status("")
	return newWatcher(t, screen).watch(ctx, lesson, keyboard, server.Find)
}

// watcher is the state of lab watch. Only the goroutine in watch touches it:
// the others post functions for that one to call.
type watcher struct {
	Tracker
	screen screen
	posts  chan func()

	run      *watchRun
	finished map[course.Lesson]bool
	skipped  map[course.Lesson][]int
	opened   map[place]int // how many of a step's hints the learner has seen
	news     []string      // lessons finished since the last save
	building string        // the state of the server's build, if there is anything to say
}

type place struct {
	lesson course.Lesson
	step   int
}

func newWatcher(t Tracker, screen screen) *watcher {
	t.Out = screen
	return &watcher{
		Tracker: t, screen: screen, posts: make(chan func()),
		finished: map[course.Lesson]bool{}, skipped: map[course.Lesson][]int{}, opened: map[place]int{},
	}
}

// serverFinder is server.Find.
type serverFinder func(context.Context, func(server.Progress)) (harness.Program, error)

func (w *watcher) watch(ctx context.Context, lesson course.Lesson, keyboard keyboard, find serverFinder) error {
	saves := newSaveFinder(w.Lessons)
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	defer w.background(ctx, func(ctx context.Context) { w.prepareServer(ctx, find) })()
	w.start(ctx, lesson, false)
	defer func() { w.run.stop() }()

	for w.showStatus(); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case posted := <-w.posts:
			posted()
		case key := <-keyboard.keys:
			switch key {
			case 'q', ctrlD:
				return nil
			case ctrlC, ctrlBackslash:
				return ErrInterrupted
			case ctrlZ:
				w.screen.status("")
				if err := keyboard.suspend(); err != nil {
					return err
				}
				w.start(ctx, w.run.lesson, false) // the shell has written over the screen
			}
			w.press(ctx, key)
		case <-poll.C:
			saved, ok := saves.poll(w.run.lesson)
			if !ok {
				continue
			}
			w.news = nil
			w.start(ctx, saved, false)
		}
		w.showStatus()
	}
}

// background runs work until stop, which waits for it: nothing that it posts
// can arrive afterwards.
func (w *watcher) background(ctx context.Context, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	return func() {
		cancel()
		<-done
	}
}

func (w *watcher) post(ctx context.Context, f func()) {
	if ctx.Err() != nil {
		return
	}
	select {
	case w.posts <- f:
	case <-ctx.Done():
	}
}

// prepareServer builds the server, if need be, during the steps that need none.
func (w *watcher) prepareServer(ctx context.Context, find serverFinder) {
	_, err := find(ctx, func(p server.Progress) {
		w.post(ctx, func() {
			w.building = "building the server"
			if p.Total > 0 {
				w.building += fmt.Sprintf(" %d%%", 100*p.Done/p.Total)
			}
		})
	})
	w.post(ctx, func() {
		w.building = ""
		if err != nil {
			w.building = "no server: see lab setup"
			w.printf("%s\n", prose.Paragraph(prose.Escape(fmt.Sprint("Steps that need a server will fail: ", err))))
		}
	})
}

func (w *watcher) showStatus() {
	status := " h hint  d diff  s skip  r rerun  q quit "
	if w.run.testing {
		status += "| testing "
	}
	if w.building != "" {
		status += "| " + w.building + " "
	}
	w.screen.status(status)
}
