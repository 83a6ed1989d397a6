package server

import (
	"context"
	"fmt"
	"os"
	"runtime"

	"temporallab/lab/internal/harness"
)

// workflowtest must work without the course, so it cannot import this package.
func init() {
	harness.FindForTests = func(ctx context.Context) (harness.Program, error) {
		show, erase := terminalProgress()
		defer erase()
		return Find(ctx, show)
	}
}

// terminalProgress writes to the terminal itself, because go test holds back
// a test's output until it ends. Without a terminal it shows nothing.
func terminalProgress() (show func(Progress), erase func()) {
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONOUT$"
	}
	terminal, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return func(Progress) {}, func() {}
	}
	shown := false
	line := func(text string) { _, _ = fmt.Fprintf(terminal, "\r%-79s\r", text) }
	show = func(p Progress) {
		shown = true
		if p.Total > 0 {
			p.Stage = fmt.Sprintf("%d of %d packages", p.Done, p.Total)
		}
		line("Building the Temporal server, once: " + p.Stage)
	}
	return show, func() {
		if shown {
			line("")
		}
		_ = terminal.Close()
	}
}
