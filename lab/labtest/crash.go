package labtest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"

	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/harness"
)

// Nothing inside a Go process can catch a panic on somebody else's goroutine:
// the runtime writes pages of stack traces to standard error and exits. So the
// test's standard error goes through a second process, which passes on
// everything else and puts a crash into words.

// The test speaks to the monitor in lines that no program prints.
const (
	announcement = "\x00step " // followed by the heading of the step that is starting
	raceQuestion = "\x00race\n"
)

// toMonitor is kept apart from os.Stderr, which go test -json replaces.
var toMonitor = io.Discard

var fromMonitor io.Reader = strings.NewReader("")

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
	if fromMonitor, err = monitor.StdoutPipe(); err != nil {
		log.Fatal(err)
	}
	if err := monitor.Start(); err != nil {
		log.Fatal("start the crash monitor: ", err)
	}
	if err := redirectStderr(w); err != nil {
		log.Fatal("redirect standard error: ", err)
	}
	toMonitor = w
}

// selfAs runs the test binary again, in a role that Main knows.
func selfAs(role string) (*exec.Cmd, error) {
	cmd, err := harness.TestBinary()
	if err == nil {
		cmd.Env = append(cmd.Env, roleVariable+"="+role)
	}
	return cmd, err
}

func announce(h heading) {
	text, _ := json.Marshal(h) // plain strings and numbers
	_, _ = fmt.Fprintf(toMonitor, "%s%s\n", announcement, text)
}

// explainRace describes the step's first data race, which the monitor has kept.
func explainRace() string {
	_, _ = io.WriteString(toMonitor, raceQuestion)
	var report string
	_ = json.NewDecoder(fromMonitor).Decode(&report) // without it the failure only lacks its places
	// The first two stacks are the two accesses.
	stacks := strings.SplitN(report, "\n\n", 3)
	places := cmp.Or(explain.Places(strings.Join(stacks[:min(len(stacks), 2)], "\n\n")), " "+strings.ReplaceAll(report, "\n", "\n "))
	return "The race detector saw two goroutines use the same memory, with no lock between them:\n\n" + places +
		"\n\nWhat is updated like this comes out wrong now and then, and only under load."
}

func monitorCrashes(stderr io.Reader, answers, out io.Writer) {
	var step heading
	var firstRace string
	var dump strings.Builder
	lines := bufio.NewReader(stderr)
	for {
		line, err := lines.ReadString('\n')
		line, announced, isAnnouncement := strings.Cut(line, announcement)
		line, isQuestion := strings.CutSuffix(line, raceQuestion)
		if isAnnouncement || isQuestion {
			// The process lives, so what looked like a crash was only printed.
			line = dump.String() + line
			dump.Reset()
		}
		switch {
		case isAnnouncement:
			_ = json.Unmarshal([]byte(announced), &step) // announce wrote it
		case isQuestion:
			_ = json.NewEncoder(answers).Encode(firstRace)
			firstRace = ""
		case dump.Len() > 0 || explain.StartsCrash(line):
			dump.WriteString(line)
			line = ""
		case line == raceRule:
			// One race is usually reported many times over.
			firstRace, line = cmp.Or(firstRace, readRace(lines)), ""
		}
		_, _ = io.WriteString(out, line)
		if err != nil {
			// With a race that no step asked about, if there was one.
			_, _ = io.WriteString(out, firstRace+reportCrash(step, dump.String()))
			return
		}
	}
}

// raceRule is above and below each report of the race detector.
const raceRule = "==================\n"

func readRace(lines *bufio.Reader) string {
	var report strings.Builder
	for {
		line, err := lines.ReadString('\n')
		if err != nil || line == raceRule {
			return report.String()
		}
		report.WriteString(line)
	}
}

func reportCrash(step heading, dump string) string {
	failure := explain.Crash(dump)
	if failure == "" || step.Test == "" {
		return dump
	}
	return step.blaming(failure).crashed(failure)
}
