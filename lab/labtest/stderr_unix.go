//go:build unix

package labtest

import (
	"os"

	"golang.org/x/sys/unix"
)

// redirectStderr redirects the runtime's own writes too, which bypass os.Stderr.
func redirectStderr(to *os.File) error {
	return unix.Dup2(int(to.Fd()), unix.Stderr)
}
