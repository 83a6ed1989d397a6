package course

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"temporallab/lab/internal/stepreport"
)

// testEvents turns the output of go test -json into a Verdict as it arrives.
type testEvents struct {
	lesson  Lesson
	onStep  func(StepResult)
	verdict Verdict
	running *StepResult
	outside strings.Builder
	partial []byte
}

func (e *testEvents) Write(p []byte) (int, error) {
	e.partial = append(e.partial, p...)
	for {
		line, rest, whole := bytes.Cut(e.partial, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		e.partial = rest
		e.read(line)
	}
}

// goTestLines start the lines that go test adds to what a test says.
var goTestLines = []string{"=== ", "--- ", "FAIL\t", "FAIL\n", "PASS\n", "exit status "}

func (e *testEvents) read(line []byte) {
	var event struct {
		Action, Test, Output, Key, Value string
		Elapsed                          float64
	}
	if json.Unmarshal(line, &event) != nil {
		event.Output = string(line) + "\n"
	}
	switch {
	case slices.ContainsFunc(goTestLines, func(prefix string) bool { return strings.HasPrefix(event.Output, prefix) }):
	case event.Output != "" && e.running != nil:
		e.running.Output += strings.TrimPrefix(event.Output, "    ")
	case event.Output != "":
		e.outside.WriteString(event.Output)
	case event.Action == "attr" && event.Key == stepreport.Key && e.running != nil:
		_ = json.Unmarshal([]byte(event.Value), &e.running.Report) // without a report, the verdict is only not kept
	case e.lesson.StepNumber(event.Test) == 0:
	case event.Action == "run":
		e.running = &StepResult{Test: event.Test, Report: stepreport.Report{Number: e.lesson.StepNumber(event.Test)}}
	case slices.Contains([]Status{Passed, Failed, Skipped}, Status(event.Action)):
		e.end(Status(event.Action), time.Duration(event.Elapsed*float64(time.Second)))
	}
}

func (e *testEvents) end(status Status, elapsed time.Duration) {
	if e.running == nil {
		return
	}
	step := *e.running
	step.Status, step.Elapsed, e.running = status, elapsed, nil
	e.verdict.Steps = append(e.verdict.Steps, step)
	if e.onStep != nil {
		e.onStep(step)
	}
}
