// Package stepreport is what a step tells lab about itself. It travels as an
// attribute of the step's test, which go test -json delivers.
package stepreport

import (
	"encoding/json"
	"strings"
)

// Key is the name of the attribute. Its value is a Report, as JSON.
const Key = "step"

// NoDirections is an environment variable. When it is set, a failure does not
// end with its Directions, because lab gives its own.
const NoDirections = "LABTEST_NO_DIRECTIONS"

// Kind is what a step needs in order to run.
type Kind string

// The kinds of step.
const (
	InMemory Kind = "memory"
	OnServer Kind = "server"
	Static   Kind = "static" // a tool reads the code, and does not run it
	OfATest  Kind = "test"   // the step judges a test that the learner wrote
)

// Verdict is how a step ended.
type Verdict string

// The verdicts.
const (
	Passed       Verdict = "passed"
	Failed       Verdict = "failed"  // because of the learner's code
	MachineFault Verdict = "machine" // a server or a tool was missing, or it died
	Skipped      Verdict = "skipped" // an earlier step failed
)

// Report describes one run of a step.
type Report struct {
	Number  int      `json:"number"`
	Kind    Kind     `json:"kind"`
	Files   []string `json:"files"` // the learner's files to change
	Verdict Verdict  `json:"verdict"`
}

// Encode returns the attribute's value.
func (r Report) Encode() string {
	text, _ := json.Marshal(r) // plain strings and numbers
	return string(text)
}

// EditLine names the files to change.
func (r Report) EditLine() string { return "Edit  " + strings.Join(r.Files, ", ") + "\n" }

// Directions tell the learner what to do about a failure.
func (r Report) Directions() string { return "\n" + r.EditLine() + "Hint  go tool lab hint\n" }
