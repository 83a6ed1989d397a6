package course

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// ResetReport is what a reset did. It is empty if there was nothing to do.
type ResetReport struct {
	Backup   string   // the folder that holds the learner's files as they were
	Restored []string // changed or deleted files, which are stubs again
	Removed  []string // files that the learner added, now only in the backup
}

// Reset puts the lesson's stubs back. It changes nothing until a new backup is
// on disk, and replaces each file whole, so it may be stopped at any point.
func (l Lesson) Reset() (ResetReport, error) {
	stubs, err := l.Stubs()
	if err != nil {
		return ResetReport{}, err
	}
	own, err := l.ownFiles()
	if err != nil {
		return ResetReport{}, fmt.Errorf("nothing was reset: %w", err)
	}
	var report ResetReport
	for _, name := range slices.Sorted(maps.Keys(stubs)) {
		if normalize(own[name]) != stubs[name] {
			report.Restored = append(report.Restored, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if _, isStub := stubs[name]; !isStub {
			report.Removed = append(report.Removed, name)
		}
	}
	if len(report.Restored)+len(report.Removed) == 0 {
		return report, nil
	}

	if report.Backup, err = l.backUp(own); err != nil {
		return ResetReport{}, fmt.Errorf("nothing was reset, because the backup failed: %w", err)
	}
	if err := l.restore(report, stubs); err != nil {
		return report, fmt.Errorf("the reset stopped part way, and your files are in %s: %w", report.Backup, err)
	}
	return report, nil
}

// ownFiles returns the learner's Go files byte for byte. Tests that they added
// count too, since those may not compile against the stubs.
func (l Lesson) ownFiles() (map[string]string, error) {
	given, err := l.givenFiles()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(l.Dir())
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || ignoredByGo(name) || slices.Contains(given, name) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(l.Dir(), name))
		if err != nil {
			return nil, err
		}
		files[name] = string(text)
	}
	return files, nil
}

func (l Lesson) backUp(files map[string]string) (string, error) {
	first := filepath.Join(l.Root, ".backups", l.Name, time.Now().Format("2006-01-02-150405"))
	if err := os.MkdirAll(filepath.Dir(first), 0o755); err != nil {
		return "", err
	}
	// Mkdir fails on a folder that exists, so even two resets at once get one each.
	dir := first
	err := os.Mkdir(dir, 0o755)
	for n := 2; errors.Is(err, fs.ErrExist); n++ {
		dir = fmt.Sprint(first, "-", n)
		err = os.Mkdir(dir, 0o755)
	}
	if err != nil {
		return "", err
	}
	for name, text := range files {
		if err := writeWhole(dir, name, text); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func (l Lesson) restore(report ResetReport, stubs Answer) error {
	// Removing comes first: where names ignore case, Pool.go is pool.go.
	for _, name := range report.Removed {
		if err := os.Remove(filepath.Join(l.Dir(), name)); err != nil {
			return err
		}
	}
	for _, name := range report.Restored {
		if err := writeWhole(l.Dir(), name, stubs[name]); err != nil {
			return err
		}
	}
	return nil
}

// writeWhole gives a file its name only once all of it is on disk.
func writeWhole(dir, name, text string) error {
	file, err := os.CreateTemp(dir, ".reset-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString(text)
	_ = file.Chmod(0o644) // some mounted drives have no modes
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, name))
}
