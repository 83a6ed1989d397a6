package harness

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

const installCLI = "https://docs.temporal.io/cli"

// Program is a server executable that takes the flags of `temporal server start-dev`.
type Program struct {
	Path    string
	Origin  string // why this one was chosen, in words
	Instead string // a sentence that says how to choose another, if there is a way
}

// FindCLI returns the temporal CLI on PATH.
func FindCLI(context.Context) (Program, error) {
	path, err := exec.LookPath("temporal")
	if err != nil {
		return Program{}, errors.New("the temporal CLI is not on your PATH. Install it: " + installCLI)
	}
	return Program{Path: path, Origin: "the temporal CLI on your PATH"}, nil
}

// FindForTests chooses the server of this test binary. A package that has
// another server to offer replaces it in init.
var FindForTests = FindCLI

// checkVersion refuses a server that stores no summaries, or has other limits
// than today's. Right code could fail on it. The running server is asked,
// because `temporal --version` would add a tenth of a second to every test run.
func (p Program) checkVersion(version string) error {
	const oldestMinor, oldestCLI = 30, "1.6"
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil && (major > 1 || major == 1 && minor >= oldestMinor) {
		return nil
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf(
		"%s (%s) is too old: its server is version %s, and 1.%d or later is needed. Install CLI %s or later: %s\n%s",
		p.Path, p.Origin, version, oldestMinor, oldestCLI, installCLI, p.Instead)))
}
