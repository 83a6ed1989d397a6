package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/schollz/progressbar/v3"

	"temporallab/lab/internal/harness"
	"temporallab/lab/internal/report"
	"temporallab/lab/internal/server"
)

// findServer is server.Find, with the built-in server's first build shown.
func findServer(ctx context.Context) (harness.Program, error) {
	var bar *progressbar.ProgressBar
	stage := ""
	program, err := server.Find(ctx, func(p server.Progress) {
		if p.Stage != stage {
			stage = p.Stage
			fmt.Fprintln(os.Stderr, "Building the Temporal server, once:", stage)
		}
		if p.Total > 0 {
			if bar == nil {
				bar = report.NewBar(p.Total, "packages")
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

// counted is a number with its noun, as in "1 account" and "2,000 accounts".
func counted(n int, noun string) string { return comma(n) + " " + english.PluralWord(n, noun, "") }
