package progress

import (
	"time"

	"temporallab/lab/internal/course"
)

const pollInterval = 50 * time.Millisecond

// saveFinder finds saves by reading the files. File events do not arrive from
// WSL's mounted drives or from many shared folders, and times of change are too
// coarse on some of them. Content is right everywhere, however an editor saves.
type saveFinder struct {
	lessons []course.Lesson
	seen    map[course.Lesson]string
	turn    int
}

func newSaveFinder(lessons []course.Lesson) *saveFinder {
	s := &saveFinder{lessons: lessons, seen: map[course.Lesson]string{}}
	for _, lesson := range lessons {
		s.changed(lesson)
	}
	return s
}

// poll returns a lesson that has changed. To stay cheap on a slow drive it
// reads the current lesson and one other, in turn.
func (s *saveFinder) poll(current course.Lesson) (course.Lesson, bool) {
	if s.changed(current) {
		return current, true
	}
	s.turn = (s.turn + 1) % len(s.lessons)
	other := s.lessons[s.turn]
	return other, other != current && s.changed(other)
}

func (s *saveFinder) changed(lesson course.Lesson) bool {
	now, err := lesson.FolderFingerprint()
	if err != nil {
		now = err.Error() // the run will report it, once
	}
	before := s.seen[lesson]
	s.seen[lesson] = now
	return now != before
}
