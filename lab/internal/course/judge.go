package course

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Status is how a step ended, in go test's words.
type Status string

// The statuses of a step.
const (
	Passed  Status = "pass"
	Failed  Status = "fail"
	Skipped Status = "skip"
)

// StepResult is what came of one step.
type StepResult struct {
	Number  int
	Test    string
	Status  Status
	Output  string // what the step said, without go test's own lines
	Elapsed time.Duration
}

// Verdict is what came of a run of a lesson's tests.
type Verdict struct {
	Steps []StepResult

	// Broken is set if go test failed outside any step. It is usually the
	// compiler's output, as the compiler gave it.
	Broken string
}

// FirstFailure returns the first step that failed, if any did.
func (v Verdict) FirstFailure() (StepResult, bool) {
	i := slices.IndexFunc(v.Steps, func(step StepResult) bool { return step.Status == Failed })
	if i < 0 {
		return StepResult{}, false
	}
	return v.Steps[i], true
}

// TestOptions adjust a run of go test.
type TestOptions struct {
	Flags  []string         // such as -race or -run
	Env    []string         // added to the module's
	OnStep func(StepResult) // called as each step ends
}

// Judge runs the lesson's tests against an answer.
func (l Lesson) Judge(ctx context.Context, answer Answer, options TestOptions) (Verdict, error) {
	m, remove, err := l.Assemble(answer)
	if err != nil {
		return Verdict{}, err
	}
	defer remove()
	return m.Test(ctx, options)
}

// Test runs the module's steps. A failing step is a verdict, not an error.
func (m Module) Test(ctx context.Context, options TestOptions) (Verdict, error) {
	args := slices.Concat([]string{"test", "-json", "-count=1", "-vet=off", "-ldflags=-s -w"}, options.Flags, []string{"."})
	report := &testReport{onStep: options.OnStep}
	var stderr bytes.Buffer
	err := m.With("LAB_ALL=").With(options.Env...).Run(ctx, report, &stderr, args...)
	var exit *exec.ExitError
	if err != nil && !errors.As(err, &exit) {
		return Verdict{}, fmt.Errorf("run go test: %w", err)
	}
	report.end(Failed, 0) // a step that was still running has crashed the process
	if _, failed := report.verdict.FirstFailure(); err != nil && !failed {
		report.verdict.Broken = cmp.Or(strings.TrimSpace(report.outside.String()+stderr.String()), err.Error())
	}
	return report.verdict, nil
}

// testReport turns the output of go test -json into a Verdict as it arrives.
type testReport struct {
	onStep  func(StepResult)
	verdict Verdict
	running *StepResult
	outside strings.Builder
	partial []byte
}

func (r *testReport) Write(p []byte) (int, error) {
	r.partial = append(r.partial, p...)
	for {
		line, rest, whole := bytes.Cut(r.partial, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		r.partial = rest
		r.read(line)
	}
}

// ownLines start the lines that go test adds to what a test says.
var ownLines = []string{"=== ", "--- ", "FAIL\t", "FAIL\n", "PASS\n", "exit status "}

func (r *testReport) read(line []byte) {
	var event struct {
		Action, Test, Output string
		Elapsed              float64
	}
	if json.Unmarshal(line, &event) != nil {
		event.Output = string(line) + "\n"
	}
	if slices.ContainsFunc(ownLines, func(prefix string) bool { return strings.HasPrefix(event.Output, prefix) }) {
		return
	}
	step := StepResult{Test: event.Test}
	_, notStep := fmt.Sscanf(event.Test, "TestStep%2d_", &step.Number)
	switch {
	case event.Output != "" && r.running != nil:
		r.running.Output += strings.TrimPrefix(event.Output, "    ")
	case event.Output != "":
		r.outside.WriteString(event.Output)
	case notStep != nil:
	case event.Action == "run":
		r.running = &step
	case slices.Contains([]Status{Passed, Failed, Skipped}, Status(event.Action)):
		r.end(Status(event.Action), time.Duration(event.Elapsed*float64(time.Second)))
	}
}

func (r *testReport) end(status Status, elapsed time.Duration) {
	if r.running == nil {
		return
	}
	step := *r.running
	step.Status, step.Elapsed, r.running = status, elapsed, nil
	r.verdict.Steps = append(r.verdict.Steps, step)
	if r.onStep != nil {
		r.onStep(step)
	}
}
