// Package server runs a private Temporal server as a child process.
package server

import (
	"context"
	"fmt"
	"os"
	"os/exec"
)

// Program is a server executable that takes the flags of `temporal server start-dev`.
type Program struct {
	Path   string
	Origin string // why this one was chosen, in words
}

// Find returns the server to use: the one that LAB_SERVER names, else the
// temporal CLI on PATH, else the built-in one, which it builds if need be.
// progress is called only while that build runs or is waited for.
func Find(ctx context.Context, progress func(Progress)) (Program, error) {
	switch choice := os.Getenv("LAB_SERVER"); choice {
	case "":
		if path, err := exec.LookPath("temporal"); err == nil {
			return Program{Path: path, Origin: "the temporal CLI on your PATH"}, nil
		}
	case "builtin":
	default:
		path, err := exec.LookPath(choice)
		if err != nil {
			return Program{}, fmt.Errorf(
				"LAB_SERVER is %q, which is not a program. Unset it, or set it to builtin or to the full path of the temporal CLI", choice)
		}
		return Program{Path: path, Origin: "named by LAB_SERVER"}, nil
	}
	path, err := buildOnce(ctx, progress)
	return Program{Path: path, Origin: "the built-in server"}, err
}
