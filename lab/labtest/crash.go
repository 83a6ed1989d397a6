package labtest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"temporallab/lab/child"
)

// Nothing inside a Go process can catch a panic on somebody else's goroutine:
// the runtime writes pages of stack traces to standard error and exits. So the
// test's standard error goes through a second process, which passes on
// everything else and puts a crash into words.

// announcement starts a line that tells the monitor which step is running.
const announcement = "\x00step "

var crashLine = regexp.MustCompile(`(?m)^(?:panic: |fatal error: |runtime: goroutine stack exceeds )(.*)`)

// toMonitor is kept apart from os.Stderr, which go test -json replaces.
var toMonitor = io.Discard

func startCrashMonitor() {
	monitor, err := selfAs("monitor")
	if err != nil {
		log.Fatal(err)
	}
	r, w, err := os.Pipe()
	if err != nil {
		log.Fatal(err)
	}
	monitor.Stdin, monitor.Stderr = r, os.Stderr
	if err := monitor.Start(); err != nil {
		log.Fatal("start the crash monitor: ", err)
	}
	if err := redirectStderr(w); err != nil {
		log.Fatal("redirect standard error: ", err)
	}
	toMonitor = w
}

// selfAs runs the test binary again, which costs no second link.
func selfAs(role string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find the test binary: %w", err)
	}
	cmd := exec.Command(self)
	// Under -race a process lingers for a second at exit, unless told not to.
	cmd.Env = append(child.Environ(), roleVariable+"="+role, "GORACE=atexit_sleep_ms=0")
	return cmd, nil
}

func announce(h heading) {
	text, _ := json.Marshal(h) // plain strings and numbers
	_, _ = fmt.Fprintf(toMonitor, "%s%s\n", announcement, text)
}

func monitorCrashes(stderr io.Reader, out io.Writer) {
	var step heading
	races := 0
	lines := bufio.NewReader(stderr)
	for {
		line, err := lines.ReadString('\n')
		line, announced, found := strings.Cut(line, announcement)
		if found {
			_ = json.Unmarshal([]byte(announced), &step) // announce wrote it
		}
		if crashLine.MatchString(line) {
			rest, _ := io.ReadAll(lines) // whatever arrived
			_, _ = io.WriteString(out, reportCrash(step, line+string(rest)))
			return
		}
		// One race is usually reported many times over. Each report has two rules.
		if races <= 1 {
			_, _ = io.WriteString(out, line)
		}
		if strings.HasPrefix(line, "==================") {
			races++
		}
		if err != nil {
			return
		}
	}
}

func reportCrash(step heading, dump string) string {
	failure := explainCrash(dump)
	if failure == "" {
		return dump
	}
	report := "--- FAIL: " + step.Test + " (crashed)\n"
	for line := range strings.Lines(step.frame(failure)) {
		report += "    " + line
	}
	return report
}

// explainCrash returns "" unless the dump shows a crash in the learner's code.
func explainCrash(dump string) string {
	cause := crashLine.FindStringSubmatch(dump)
	_, stacks, _ := strings.Cut(dump, "\ngoroutine ")
	crashed, _, _ := strings.Cut(stacks, "\n\n")
	place := learnerPlace(crashed)
	switch {
	case cause == nil || place == "":
		return ""
	case strings.HasPrefix(cause[0], "runtime: "):
		return "Your code calls itself without end, at " + place + ", and overflowed its stack."
	case strings.HasPrefix(cause[0], "fatal error: "):
		return fmt.Sprintf("Go's runtime stopped the whole process at %s:\n\n%s", place, plainly(cause[1]))
	case strings.Contains(crashed, "go.temporal.io/sdk/internal.getState"):
		return "A native goroutine called the SDK at " + place + ", which crashed the whole process.\n\n" +
			"Workflow code must run on Temporal's own scheduler, or it cannot be replayed: use workflow.Go."
	}
	return fmt.Sprintf("A goroutine of yours panicked at %s, which ended the whole process:\n\n%s\n\n"+
		"Temporal recovers a panic only on the goroutine that it called you on. On any other, a panic "+
		"kills the worker with everything it is running, and then the worker that gets the retry.", place, plainly(cause[1]))
}
