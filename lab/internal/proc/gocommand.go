package proc

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Go runs the go command. The zero value runs it in the current folder.
type Go struct {
	Dir string
	Env []string // added to this process's environment
}

// With returns g with more environment variables.
func (g Go) With(env ...string) Go { return Go{g.Dir, slices.Concat(g.Env, env)} }

// Run runs go to its end, or kills it and all that it started when ctx is done.
func (g Go) Run(ctx context.Context, stdout, stderr io.Writer, args ...string) error {
	dir, err := filepath.Abs(g.Dir)
	if err != nil {
		return err
	}
	// A go command that is killed cannot remove its own work folder.
	work, remove, err := tempDirIn(os.Getenv("GOTMPDIR"))
	if err != nil {
		return err
	}
	defer remove()

	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, stdout, stderr
	cmd.Env = slices.Concat(os.Environ(), []string{"PWD=" + dir, "GOTMPDIR=" + work}, g.Env)
	return Run(ctx, cmd)
}

// GoError is the failure of a go command, with what it wrote to standard error.
type GoError struct {
	Stderr string
	Err    error
}

func (e *GoError) Error() string { return cmp.Or(e.Stderr, e.Err.Error()) }
func (e *GoError) Unwrap() error { return e.Err }

// Output runs go and returns its standard output, trimmed. Any error is a *GoError.
func (g Go) Output(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	if err := g.Run(ctx, &stdout, &stderr, args...); err != nil {
		return "", &GoError{strings.TrimSpace(stderr.String()), err}
	}
	return strings.TrimSpace(stdout.String()), nil
}
