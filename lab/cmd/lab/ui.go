package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"temporallab/lab/internal/server"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// newBar returns a progress bar on standard error, which shows only on a
// terminal and is erased when finished. A total of -1 makes it a spinner.
func newBar(total int, description string) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(isTerminal(os.Stderr)),
		progressbar.OptionSetDescription(description),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

// findServer is server.Find, with the built-in server's first build shown.
func findServer(ctx context.Context) (server.Program, error) {
	var bar *progressbar.ProgressBar
	stage := ""
	program, err := server.Find(ctx, func(p server.Progress) {
		if p.Stage != stage {
			stage = p.Stage
			fmt.Fprintln(os.Stderr, "Building the Temporal server, once:", stage)
		}
		if p.Total > 0 {
			if bar == nil {
				bar = newBar(p.Total, "packages")
			}
			_ = bar.Set(p.Done)
		}
	})
	if bar != nil {
		_ = bar.Finish()
	}
	return program, err
}

func writeJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func comma(n int) string { return humanize.Comma(int64(n)) }
