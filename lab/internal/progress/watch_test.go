package progress

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course/toycourse"
	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/server"
)

// watchSession is a running lab watch, with the test at its keyboard.
type watchSession struct {
	t         *testing.T
	c         Tracker
	suspended chan struct{}
	keys      chan byte
	ended     chan error

	mu     sync.Mutex
	unread string
	wrote  chan struct{}
}

func startWatchSession(t *testing.T, code string, find serverFinder) *watchSession {
	t.Parallel()
	c := Tracker{Lessons: toycourse.New(t), Cache: Cache{Dir: t.TempDir()}}
	s := &watchSession{t: t, c: c, keys: make(chan byte), ended: make(chan error, 1), wrote: make(chan struct{}, 1)}
	s.suspended = make(chan struct{})
	s.save(1, code)
	var running sync.WaitGroup
	running.Go(func() {
		s.ended <- newWatcher(c, screen{out: s, terminal: true}).watch(t.Context(), c.Lessons[0], keyboard{keys: s.keys, suspend: s.suspend}, find)
	})
	t.Cleanup(running.Wait)
	return s
}

// suspend waits until the test has seen that watch is suspended.
func (s *watchSession) suspend() error {
	select {
	case s.suspended <- struct{}{}:
	case <-s.t.Context().Done():
	}
	return nil
}

func watchServerIsThere(context.Context, func(server.Progress)) (harness.Program, error) {
	return harness.Program{}, nil
}

func (s *watchSession) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unread += string(p)
	select {
	case s.wrote <- struct{}{}:
	default:
	}
	return len(p), nil
}

// expect waits for some text, and returns what came before it.
func (s *watchSession) expect(want string) string {
	s.t.Helper()
	for {
		s.mu.Lock()
		before, after, found := strings.Cut(s.unread, want)
		if found {
			s.unread = after
		}
		s.mu.Unlock()
		if found {
			return before
		}
		select {
		case <-s.wrote:
		case <-time.After(2 * time.Minute):
			s.t.Fatalf("watch never said %q. It said %q", want, before)
		}
	}
}

func (s *watchSession) save(lesson int, code string) {
	toycourse.Write(s.t, s.c.Lessons[lesson-1].Dir(), "answer.go", code)
}

func TestWatchCancelsOnSaveAndMovesOn(t *testing.T) {
	s := startWatchSession(t, toycourse.Code("ok", "hang", "ok"), watchServerIsThere)
	s.expect("ok  Step 1") // while step 2 still runs
	s.save(1, toycourse.Solution)
	s.expect("Lesson 1 is done")
	s.expect("Begin with lesson02-toy/README.md")

	s.save(1, "package toy\n\nvar Answers = nope\n")
	s.expect("lesson01-toy")
	s.expect("undefined: nope")
	s.keys <- 'q'
	require.NoError(t, <-s.ended)
}

func TestWatchKeys(t *testing.T) {
	s := startWatchSession(t, toycourse.Code("ok", "second", "third"), watchServerIsThere)
	s.expect("second")
	s.keys <- 'h'
	s.expect("hint 1.2.1")
	s.keys <- 'h'
	s.expect("hint 1.2.2")
	s.keys <- 'd'
	s.expect("solution/answer.go")
	s.keys <- 's'
	require.NotContains(t, s.expect("Step 3 of 3"), "other.go", "d shows only the step's own file")
	s.keys <- 'h'
	s.expect("hint 1.3.1")
	s.keys <- 'r'
	s.expect("Step 2 of 3")
	s.keys <- 'h'
	s.expect("hint 1.2.2")
	s.keys <- ctrlC
	require.ErrorIs(t, <-s.ended, ErrInterrupted)
}

func TestWatchSuspendsOnCtrlZAndThenDrawsTheScreenAgain(t *testing.T) {
	s := startWatchSession(t, toycourse.Code("ok", "second", "ok"), watchServerIsThere)
	s.expect("Edit  answer.go")
	s.keys <- ctrlZ
	<-s.suspended
	s.expect("Step 2 of 3")
	s.keys <- ctrlBackslash
	require.ErrorIs(t, <-s.ended, ErrInterrupted)
}

func TestTheEndOfTheInputIsAKey(t *testing.T) {
	keys := readKeys(t.Context(), strings.NewReader("h"), ctrlD)
	require.Equal(t, []byte{'h', ctrlD}, []byte{<-keys, <-keys})
}

func TestWatchBuildsTheServerWhileTheLearnerWorks(t *testing.T) {
	fail := make(chan struct{})
	s := startWatchSession(t, toycourse.Stub, func(ctx context.Context, report func(server.Progress)) (harness.Program, error) {
		report(server.Progress{Stage: "compiling", Done: 1, Total: 4})
		select {
		case <-fail:
		case <-ctx.Done():
		}
		return harness.Program{}, errors.New("the proxy is down")
	})
	s.expect("not written")
	s.expect("building the server 25%")
	close(fail)
	s.expect("the proxy is down")
	s.keys <- 'h'
	s.expect("hint 1.1.1")
}
