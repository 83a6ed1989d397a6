package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
	"temporallab/lab/internal/server"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "watch [LESSON]",
		Short: "Run the tests on each save, and move on as they pass",
		Long: `On each save, runs the step that you are on, then the later steps, then the
earlier ones. It moves on when a lesson passes, and follows you to any lesson in
which you save a file. If the Temporal server has yet to be built, it builds it
while you work.

Keys:
  h  the next hint
  d  your code against the solution's, for the file that the step names
  s  skip this step
  r  run every step again, also the skipped ones
  q  quit`,
		Args: cobra.MaximumNArgs(1),
		RunE: withCLI(watchInTerminal),
	})
}

func watchInTerminal(ctx context.Context, c cli, args []string) error {
	lesson, found, err := c.given(args)
	if err != nil {
		return err
	}
	if !found {
		lesson = c.lessons[0] // it moves on by itself to the first unfinished one
	}
	screen := watchScreen{out: c.out, terminal: report.IsTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"}
	if screen.terminal && report.IsTerminal(os.Stdin) {
		before, err := term.MakeRaw(int(os.Stdin.Fd()))
		if err != nil {
			return fmt.Errorf("read keys from the terminal: %w", err)
		}
		defer func() { _ = term.Restore(int(os.Stdin.Fd()), before) }()
	}
	defer screen.status("")
	return newWatcher(c, screen).watch(ctx, lesson, watchKeys(ctx, os.Stdin), server.Find)
}

// watcher is the state of lab watch. Only the goroutine in watch touches it:
// the others post functions for that one to call.
type watcher struct {
	cli
	screen watchScreen
	posts  chan func()

	run      *watchRun
	finished map[course.Lesson]bool
	skipped  map[course.Lesson][]int
	opened   map[watchPlace]int // how many of a step's hints the learner has seen
	news     []string           // lessons finished since the last save
	building string             // the state of the server's build, if there is anything to say
}

type watchPlace struct {
	lesson course.Lesson
	step   int
}

func newWatcher(c cli, screen watchScreen) *watcher {
	c.out = screen
	return &watcher{
		cli: c, screen: screen, posts: make(chan func()),
		finished: map[course.Lesson]bool{}, skipped: map[course.Lesson][]int{}, opened: map[watchPlace]int{},
	}
}

const watchCtrlC, watchCtrlD = 3, 4

// watchServerFinder is server.Find.
type watchServerFinder func(context.Context, func(server.Progress)) (server.Program, error)

func (w *watcher) watch(ctx context.Context, lesson course.Lesson, keys <-chan byte, find watchServerFinder) error {
	saves := newWatchSaves(w.lessons)
	poll := time.NewTicker(watchPollInterval)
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
		case key := <-keys:
			switch key {
			case 'q', watchCtrlD:
				return nil
			case watchCtrlC: // in raw mode Ctrl-C is a key, and no signal
				return errInterrupted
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
func (w *watcher) prepareServer(ctx context.Context, find watchServerFinder) {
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
