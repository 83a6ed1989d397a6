package progress

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"temporallab/lab/internal/prose"
	"temporallab/lab/internal/report"
)

// screen is output that scrolls as usual, above one line of status. It
// uses no alternate screen, so a long failure or diff can be scrolled back to.
type screen struct {
	out      io.Writer
	terminal bool // if not, the output is a plain log with no status
}

const eraseLine = "\r\x1b[K"

// Write takes whole lines, and puts them in place of the status.
func (s screen) Write(p []byte) (int, error) {
	if !s.terminal {
		return s.out.Write(p)
	}
	// A terminal in raw mode does not return the carriage by itself.
	_, err := fmt.Fprintf(s.out, "%s%s", eraseLine, bytes.ReplaceAll(p, []byte("\n"), []byte("\r\n")))
	return len(p), err
}

func (s screen) clear() {
	if s.terminal {
		_, _ = io.WriteString(s.out, "\x1b[H\x1b[2J")
	} else {
		_, _ = fmt.Fprintln(s.out, strings.Repeat("-", prose.Columns))
	}
}

// status is cut to fit, because a line that wrapped could not be erased.
func (s screen) status(line string) {
	if s.terminal {
		_, _ = io.WriteString(s.out, eraseLine+text.ReverseVideo.Sprint(text.Trim(line, report.Width()-1)))
	}
}
