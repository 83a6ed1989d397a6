package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"temporallab/lab/internal/stepreport"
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
	stepreport.Report // has only the number if the step's process was killed

	Test    string
	Status  Status
	Output  string // what the step said, without go test's own lines and without directions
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

// Fails reports whether a step failed, or go test did outside any step.
func (v Verdict) Fails() bool {
	_, failed := v.FirstFailure()
	return failed || v.Broken != ""
}

// Passed counts the steps that passed.
func (v Verdict) Passed() int {
	passed := map[int]bool{} // GOFLAGS=-cpu=1,2 runs each step twice
	for _, step := range v.Steps {
		if step.Status == Passed {
			passed[step.Number] = true
		}
	}
	return len(passed)
}

// MachineAtFault reports whether a step failed because of a server or a tool.
func (v Verdict) MachineAtFault() bool {
	failure, _ := v.FirstFailure()
	return failure.Verdict == stepreport.MachineFault
}

// codePosition starts an error of the compiler or of vet. go test -json reports
// a failed download as a failed build too, so only the position tells them apart.
var codePosition = regexp.MustCompile(`(?m)^\.[/\\].+\.go:\d+:\d+: `)

// Repeatable reports whether the same files would get the verdict again. After a
// failed download, a full disk, a killed process or a dead server they might not.
func (v Verdict) Repeatable() bool {
	if v.Broken != "" {
		return codePosition.MatchString(v.Broken)
	}
	failure, failed := v.FirstFailure()
	return !failed || failure.Verdict == stepreport.Failed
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

// Exactly returns a pattern for go test that matches these tests and no other.
func Exactly(tests []string) string { return "^(" + strings.Join(tests, "|") + ")$" }

// Test runs the module's steps and nothing else, not even vet, so that the
// verdict comes soon. A failing step is a verdict, not an error.
func (m Module) Test(ctx context.Context, options TestOptions) (Verdict, error) {
	events := &testEvents{lesson: m.lesson, onStep: options.OnStep}
	var stderr strings.Builder
	args := slices.Concat([]string{"-json", "-vet=off", "-run", Exactly(m.lesson.Tests())}, options.Flags, []string{"."})
	failure, err := m.goTest(ctx, options.Env, events, &stderr, args)
	if err != nil {
		return Verdict{}, err
	}
	events.end(Failed, 0) // a step that was still running has crashed the process
	if failure != "" && !events.verdict.Fails() {
		events.verdict.Broken = cmp.Or(strings.TrimSpace(events.outside.String()+stderr.String()), failure)
	}
	return events.verdict, nil
}

// TestTheRest does the part of go test ./... that Test leaves out: vet, the
// other packages, and the learner's own tests. If that fails, it returns what go said.
func (m Module) TestTheRest(ctx context.Context) (string, error) {
	var said strings.Builder
	failure, err := m.goTest(ctx, nil, &said, &said, []string{"-skip", Exactly(m.lesson.Tests()), "./..."})
	if failure == "" {
		return "", err
	}
	return cmp.Or(strings.TrimSpace(said.String()), failure), nil
}

// goTest returns go test's exit status if it ran and failed, and an error if it could not run.
func (m Module) goTest(ctx context.Context, env []string, stdout, stderr io.Writer, args []string) (failure string, err error) {
	command := m.With("LAB_ALL=", "TEMPORAL_DEBUG=", stepreport.NoDirections+"=1").With(env...)
	err = command.Run(ctx, stdout, stderr, append([]string{"test", "-count=1", "-ldflags=-s -w"}, args...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.Error(), nil
	} else if err != nil {
		return "", fmt.Errorf("run go test: %w", err)
	}
	return "", nil
}
