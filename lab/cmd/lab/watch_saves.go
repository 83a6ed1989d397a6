package main

import (
	"time"

	"temporallab/lab/internal/course"
)

const watchPollInterval = 50 * time.Millisecond

// watchSaves finds saves by reading the files. File events do not arrive from
// WSL's mounted drives or from many shared folders, and times of change are too
// coarse on some of them. Content is right everywhere, however an editor saves.
type watchSaves struct {
	lessons []course.Lesson
	seen    map[course.Lesson]string
	turn    int
}

func newWatchSaves(lessons []course.Lesson) *watchSaves {
	s := &watchSaves{lessons: lessons, seen: map[course.Lesson]string{}}
	for _, lesson := range lessons {
		s.changed(lesson)
	}
	return s
}

// poll returns a lesson that has changed. To stay cheap on a slow drive it
// reads the current lesson and one other, in turn.
func (s *watchSaves) poll(current course.Lesson) (course.Lesson, bool) {
	if s.changed(current) {
		return current, true
	}
	s.turn = (s.turn + 1) % len(s.lessons)
	other := s.lessons[s.turn]
	return other, other != current && s.changed(other)
}

func (s *watchSaves) changed(lesson course.Lesson) bool {
	now, err := lesson.FolderFingerprint()
	if err != nil {
		now = err.Error() // the run will report it, once
	}
	before := s.seen[lesson]
	s.seen[lesson] = now
	return now != before
}
