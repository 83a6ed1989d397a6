package server

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"temporallab/lab/child"
	"temporallab/lab/workspace"
)

// Progress is how far the build of the built-in server has come.
type Progress struct {
	Stage       string
	Done, Total int // packages; Total is 0 until it is known
}

// neverRun are the server's cloud and Kubernetes clients. They are over a
// third of its code, and optimising them would only make the learner wait.
var neverRun = []string{
	"k8s.io/...", "sigs.k8s.io/...", "github.com/aws/...", "cloud.google.com/...",
	"google.golang.org/api/...", "github.com/envoyproxy/...",
}

// buildFlags leave the standard library's flags alone, so that the lessons'
// builds and this one share it through Go's cache.
func buildFlags() []string {
	flags := []string{"-buildvcs=false", "-ldflags=-s -w", "-gcflags=all=-dwarf=false", "-gcflags=std="}
	for _, pattern := range neverRun {
		flags = append(flags, "-gcflags="+pattern+"=-N -l -dwarf=false")
	}
	return flags
}

// buildOnce returns the path of the built-in server, building it if this
// version of its source has not been built before.
func buildOnce(ctx context.Context, progress func(Progress)) (string, error) {
	root, err := workspace.Root()
	if err != nil {
		return "", err
	}
	source := filepath.Join(root, "lab", "cmd", "devserver")
	path, err := cachedPath(source)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}

	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", fmt.Errorf("the built-in server needs a cache folder that can be written: %w", err)
	}
	progress(Progress{Stage: "waiting for another process that is building it"})
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", fmt.Errorf("lock the build of the built-in server: %w", err)
	}
	defer func() { _ = lock.Unlock() }()
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}

	// Only a whole program gets the final name, so Ctrl-C leaves nothing broken.
	partial := path + ".partial"
	if err := build(ctx, source, partial, progress); err != nil {
		return "", fmt.Errorf("build the built-in server: %w", err)
	}
	return path, os.Rename(partial, path)
}

// cachedPath names the program after its source, so that clones share one
// build and a changed source gets a new one.
func cachedPath(source string) (string, error) {
	cache, err := workspace.CacheDir()
	if err != nil {
		return "", err
	}
	files, err := os.ReadDir(source)
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	for _, file := range files {
		if file.Name() != "go.mod" && filepath.Ext(file.Name()) != ".go" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(source, file.Name()))
		if err != nil {
			return "", err
		}
		digest.Write(text)
	}
	name := fmt.Sprintf("devserver-%s-%x", runtime.GOARCH, digest.Sum(nil)[:6])
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(cache, name), nil
}

func build(ctx context.Context, source, output string, progress func(Progress)) error {
	// Listing the stale packages downloads the modules and sizes the job.
	now := Progress{Stage: "downloading modules"}
	progress(now)
	stale := map[string]bool{}
	list := append([]string{"list", "-deps", "-f", "{{if .Stale}}{{.ImportPath}}{{end}}"}, buildFlags()...)
	if err := runGo(ctx, source, list, func(pkg string) { stale[pkg] = true }); err != nil {
		return err
	}

	now = Progress{Stage: "compiling", Total: len(stale)}
	progress(now)
	return runGo(ctx, source, append([]string{"build", "-v", "-o", output}, buildFlags()...), func(pkg string) {
		if stale[pkg] {
			now.Done++
			progress(now)
		}
	})
}

// runGo runs the go command and hands each package name that it prints to
// onPackage. If it fails, the error ends with the other things that it said.
func runGo(ctx context.Context, dir string, args []string, onPackage func(string)) error {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	// GOFLAGS may hold -race or -cover for the tests, which the server must not
	// inherit. A lazier collector makes the compiler faster.
	cmd.Env = append(os.Environ(), "GOWORK=off", "GOFLAGS=-mod=readonly", "GOGC=400")
	output, w := io.Pipe()
	cmd.Stdout, cmd.Stderr = w, w
	ended := make(chan error, 1)
	go func() {
		ended <- child.Run(ctx, cmd)
		_ = w.Close()
	}()

	var complaint string
	for lines := bufio.NewScanner(output); lines.Scan(); {
		switch line := lines.Text(); {
		case line == "" || strings.HasPrefix(line, "go: downloading "):
		case strings.Contains(line, " "):
			complaint = line
		default:
			onPackage(line)
		}
	}
	_ = output.Close()
	if err := <-ended; err != nil {
		return fmt.Errorf("%w: %s", err, complaint)
	}
	return nil
}
