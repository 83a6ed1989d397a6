package server

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/workspace"
)

// Progress is how far the build of the built-in server has come.
type Progress struct {
	Stage       string
	Done, Total int // packages; Total is 0 until it is known
}

// neverRun are parts of the server that the course does not use: clients for
// clouds and other databases, exporters, gossip. Optimising them would only
// make the learner wait.
var neverRun = []string{
	"cloud.google.com/...", "github.com/aws/...", "github.com/gocql/...", "github.com/gogo/...",
	"github.com/google/s2a-go/...", "github.com/jackc/...", "github.com/klauspost/...", "github.com/olivere/...",
	"github.com/prometheus/...", "github.com/temporalio/...", "go.opentelemetry.io/...",
	"go.temporal.io/auto-scaled-workers/...", "go.temporal.io/sdk/...", "go.temporal.io/server/chasm/lib/...",
	"go.temporal.io/server/service/history/replication/...", "go.temporal.io/server/service/worker/...",
	"google.golang.org/api/...",
}

// sharedWithLessons keep their default flags, so that Go's cache serves both
// builds. That needs the same versions in both go.mod files.
var sharedWithLessons = []string{
	"std", "golang.org/x/...", "google.golang.org/genproto/...", "google.golang.org/grpc/...", "google.golang.org/protobuf/...",
}

func buildFlags() []string {
	// The tags leave out a Kubernetes client and gRPC's xDS stack: 450 packages.
	flags := []string{"-buildvcs=false", "-tags=release,disable_grpc_modules", "-ldflags=-s -w", "-gcflags=all=-dwarf=false"}
	for _, pattern := range neverRun {
		flags = append(flags, "-gcflags="+pattern+"=-N -l -dwarf=false")
	}
	for _, pattern := range sharedWithLessons {
		flags = append(flags, "-gcflags="+pattern+"=")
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
	lock := flock.New(path + ".lock")
	if locked, _ := lock.TryLock(); !locked { // an error shows again below
		progress(Progress{Stage: "under way in another process"})
	}
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", fmt.Errorf("lock the build of the built-in server: %w", err)
	}
	defer func() { _ = lock.Unlock() }()
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}

	// Only a whole program gets the final name, so Ctrl-C leaves nothing broken.
	partial := path + ".partial"
	if err := Build(ctx, source, partial, nil, progress); err != nil {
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

// Build builds the built-in server from its source folder. env is added to the go command's.
func Build(ctx context.Context, source, output string, env []string, progress func(Progress)) error {
	// Listing the stale packages downloads the modules and sizes the job.
	now := Progress{Stage: "downloading modules"}
	progress(now)
	stale := map[string]bool{}
	list := append([]string{"list", "-deps", "-f", "{{if .Stale}}{{.ImportPath}}{{end}}"}, buildFlags()...)
	if err := runGo(ctx, source, env, list, func(pkg string) { stale[pkg] = true }); err != nil {
		return err
	}

	now = Progress{Stage: "compiling", Total: len(stale)}
	progress(now)
	return runGo(ctx, source, env, append([]string{"build", "-v", "-o", output}, buildFlags()...), func(pkg string) {
		if stale[pkg] {
			now.Done++
			progress(now)
		}
	})
}

// runGo runs the go command and hands each package name that it prints to
// onPackage. If it fails, the error ends with the other things that it said.
func runGo(ctx context.Context, dir string, env, args []string, onPackage func(string)) error {
	// GOFLAGS may hold -race or -cover for the tests, which the server must not
	// inherit. A lazier collector makes the compiler faster.
	command := proc.Go{Dir: dir, Env: env}.With("GOWORK=off", "GOFLAGS=-mod=readonly", "GOGC=400")
	output, w := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- command.Run(ctx, w, w, args...)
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
