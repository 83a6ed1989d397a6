package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// write fills a hidden folder, and gives it its name only when it is complete.
func (to target) write(files map[string][]byte) error {
	// The highest of the missing folders is the one to rename, so a failure leaves no empty parent either.
	top, _ := findAbove(to.dir, func(dir string) bool { return exists(filepath.Dir(dir)) })
	hidden, err := os.MkdirTemp(filepath.Dir(top), ".export-*")
	if err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	defer func() { _ = os.RemoveAll(hidden) }()

	draft := filepath.Join(hidden, "draft") // MkdirTemp's own folder is private to this user
	below, err := filepath.Rel(top, to.dir)
	if err == nil {
		err = writeFiles(filepath.Join(draft, below), files)
	}
	if err == nil {
		err = removeEmpty(top)
	}
	if err == nil {
		err = os.Rename(draft, top)
	}
	if err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	return nil
}

// removeEmpty makes room for the rename. It fails if anything has been put there meanwhile.
func removeEmpty(dir string) error {
	if _, err := os.ReadDir(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.Remove(dir)
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
