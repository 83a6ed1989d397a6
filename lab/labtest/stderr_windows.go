package labtest

import (
	"os"

	"golang.org/x/sys/windows"
)

// redirectStderr redirects the runtime's own writes too, which bypass os.Stderr.
func redirectStderr(to *os.File) error {
	os.Stderr = to
	return windows.SetStdHandle(windows.STD_ERROR_HANDLE, windows.Handle(to.Fd()))
}
