package labtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"temporallab/lab/internal/server"
)

// shared is the server that all steps use, started by the first that needs it.
var shared *server.Server

func stopServer() {
	if shared != nil {
		shared.Stop()
	}
}

func startServer(t *testing.T) (*server.Server, error) {
	ctx := context.Background()
	if deadline, ok := t.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Until(deadline)*9/10,
			errors.New("it would outlast go test's timeout"))
		defer cancel()
	}
	show, erase := terminalProgress()
	program, err := server.Find(ctx, show)
	erase()
	if err != nil {
		return nil, err
	}
	return program.Start(ctx, server.Options{StockPacing: os.Getenv("LAB_STOCK_PACING") != ""})
}

// terminalProgress writes to the terminal itself, because go test holds back
// a test's output until it ends. Without a terminal it shows nothing.
func terminalProgress() (show func(server.Progress), erase func()) {
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONOUT$"
	}
	terminal, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return func(server.Progress) {}, func() {}
	}
	shown := false
	line := func(text string) { _, _ = fmt.Fprintf(terminal, "\r%-79s\r", text) }
	show = func(p server.Progress) {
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
