package proc

import (
	"fmt"
	"os"
	"path/filepath"
)

const tempPattern = "temporal-lab-*"

// TempDir makes a temporary folder. Call remove when done with it. If this
// process is killed first, the folder is still removed: on Unix a moment later,
// and on Windows by the next call in any process.
func TempDir() (dir string, remove func(), err error) { return tempDirIn("") }

func tempDirIn(parent string) (dir string, remove func(), err error) {
	if dir, err = os.MkdirTemp(parent, tempPattern); err != nil {
		return "", nil, fmt.Errorf("make a temporary folder: %w", err)
	}
	release, err := guardDir(filepath.Clean(dir))
	if err != nil {
		_ = os.Remove(dir)
		return "", nil, fmt.Errorf("guard a temporary folder: %w", err)
	}
	return dir, func() {
		_ = os.RemoveAll(dir)
		release()
	}, nil
}
