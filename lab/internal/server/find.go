// Package server chooses the course's Temporal server, and builds the built-in
// one. In a test binary that links it, workflowtest makes the same choice.
package server

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"temporallab/lab/internal/harness"
)

// Find returns the server to use: the one that LAB_SERVER names, else the
// temporal CLI on PATH, else the built-in one, which it builds if need be.
// progress is called only while that build runs or is waited for.
func Find(ctx context.Context, progress func(Progress)) (harness.Program, error) {
	const instead = "Or set LAB_SERVER=builtin, to use the course's own server."
	switch choice := os.Getenv("LAB_SERVER"); choice {
	case "":
		if cli, err := harness.FindCLI(ctx); err == nil {
			cli.Instead = instead
			return cli, nil
		}
	case "builtin":
	default:
		path, err := exec.LookPath(choice)
		if err != nil {
			return harness.Program{}, fmt.Errorf(
				"LAB_SERVER is %q, which is not a program. Unset it, or set it to builtin or to the full path of the temporal CLI", choice)
		}
		return harness.Program{Path: path, Origin: "named by LAB_SERVER", Instead: instead}, nil
	}
	path, err := buildOnce(ctx, progress)
	return harness.Program{Path: path, Origin: "the built-in server"}, err
}
