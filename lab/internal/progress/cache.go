package progress

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"temporallab/lab/internal/course"
	"temporallab/lab/internal/workspace"
)

// Cache keeps each lesson's last verdict. It only saves time: if Dir is empty,
// damaged or read-only, the tests run again.
type Cache struct{ Dir string }

// UserCache returns the cache in the user's cache folder.
func UserCache() Cache {
	dir, err := workspace.CacheDir()
	if err != nil {
		return Cache{}
	}
	return Cache{Dir: filepath.Join(dir, "progress")}
}

// LastStep returns the step that failed last, whatever has changed since, or 0.
func (c Cache) LastStep(lesson course.Lesson) int { return c.read(lesson).Step }

type entry struct {
	Key     string // empty if the verdict may not be used again
	Verdict course.Verdict
	Step    int
}

func cacheKey(lesson course.Lesson) (string, error) {
	files, err := lesson.Fingerprint()
	return fmt.Sprintf("%q", []string{
		files, runtime.Version(), os.Getenv("GOFLAGS"), os.Getenv("LAB_SERVER"), os.Getenv("LAB_LOG"),
	}), err
}

// path keeps two clones apart.
func (c Cache) path(lesson course.Lesson) string {
	return filepath.Join(c.Dir, fmt.Sprintf("%s-%.6x.json", lesson.Name, sha256.Sum256([]byte(lesson.Root))))
}

func (c Cache) read(lesson course.Lesson) entry {
	var e entry
	text, err := os.ReadFile(c.path(lesson))
	if c.Dir == "" || err != nil || json.Unmarshal(text, &e) != nil {
		return entry{}
	}
	return e
}

// write needs no lock: a torn file is not JSON, and so is no entry.
func (c Cache) write(lesson course.Lesson, e entry) {
	if text, err := json.Marshal(e); err == nil && os.MkdirAll(c.Dir, 0o755) == nil {
		_ = os.WriteFile(c.path(lesson), text, 0o644)
	}
}
