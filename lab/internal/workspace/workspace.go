// Package workspace finds the course's folders on this machine.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/prose"
)

// Module is the path of the root module. A lesson's module is Module/<folder>.
const Module = "temporallab"

// Root returns the folder that holds go.work. It asks the go command, so it is
// right in a lesson, with GOWORK=off and in an assembled answer.
var Root = sync.OnceValues(func() (string, error) {
	root, err := proc.Go{}.Output(context.Background(), "list", "-m", "-f", "{{.Dir}}", Module)
	said := prose.OneLine(fmt.Sprint(err))
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("the go command is not on PATH")
	case err == nil && root != "":
		return root, nil
	case err != nil && !errors.As(err, new(*exec.ExitError)):
		return "", err
	case strings.Contains(said, "go.work") || strings.Contains(said, "errors parsing"):
		return "", fmt.Errorf("go cannot load the workspace: %s", said)
	default:
		return "", errors.New("this folder is not inside Temporal Lab: change to your clone first")
	}
})

// CacheDir returns the course's folder in the user's cache, without creating it.
func CacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find your cache folder: %w", err)
	}
	return filepath.Join(dir, "temporal-lab"), nil
}
