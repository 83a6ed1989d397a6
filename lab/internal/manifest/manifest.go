// Package manifest reads a lesson's lesson.json, the one place that describes
// the lesson to the kit. It is JSON because every lesson's tests read it, and
// they link no other parser.
package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// File is the manifest's name in a lesson's folder.
const File = "lesson.json"

// Input is what a lesson's workflow is started with.
type Input string

// The inputs.
const (
	Order  Input = "order"  // one order, so the lesson is not a batch
	List   Input = "list"   // a period and all its accounts
	Cursor Input = "cursor" // only a period: the workflow reads the accounts in pages
)

// Manifest describes a lesson.
type Manifest struct {
	Pattern    string `json:"pattern"`  // its name in tables
	Colour     string `json:"colour"`   // in charts; one of Okabe and Ito's, which colour-blind readers can tell apart
	Workflow   string `json:"workflow"` // the type to start
	TaskQueue  string `json:"task_queue"`
	Input      Input  `json:"input"`
	Sequential bool   `json:"sequential"` // it takes Children in place of Concurrency

	RunFlags      map[string]string `json:"run_flags"`      // replace lab run's defaults, where those would be of no use
	ServeAccounts int               `json:"serve_accounts"` // in lab serve's input: enough to watch in the Web UI
	Soak          Soak              `json:"soak"`
	Export        Export            `json:"export"`

	// StepTests has the name of each step's test, and its file. Any other test in
	// the lesson's folder is the learner's own, whatever it is called.
	StepTests map[string]string `json:"steps"`
}

// Soak is the batch that lab soak runs. It lasts a few seconds, so that a kill
// can come before the first checkpoint, between two, or between chunks and runs.
type Soak struct {
	Accounts      int `json:"accounts"`
	LatencyMillis int `json:"latency_ms"`
	Concurrency   int `json:"concurrency"`
	ChunksPerRun  int `json:"chunks_per_run"`
}

// Export is what lab export needs to know.
type Export struct {
	// LeaveOut lists files and top-level names that only the course needs, by their
	// package's folder. "." is the lesson's own package.
	LeaveOut map[string][]string `json:"leave_out"`

	// Also lists the folders of packages that the user's own tests will need,
	// whether or not the lesson imports them.
	Also []string `json:"also"`

	// Replace has a sentence for each thing that the user must replace.
	Replace []string `json:"replace"`
}

// IsBatch reports whether the lesson's workflow pays interest to many accounts.
func (m Manifest) IsBatch() bool { return m.Input != Order }

// Tests returns the names of the steps' tests. Step n is at n-1.
func (m Manifest) Tests() []string { return slices.Sorted(maps.Keys(m.StepTests)) }

// StepNumber returns the step that a test is, or 0 if it is not a step.
func (m Manifest) StepNumber(test string) int { return slices.Index(m.Tests(), test) + 1 }

// Read reads the manifest in a lesson's folder.
func Read(dir string) (m Manifest, err error) {
	file, err := os.Open(filepath.Join(dir, File))
	if err == nil {
		defer func() { _ = file.Close() }()
		decoder := json.NewDecoder(file)
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&m)
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("read %s (restore it from git or a fresh download): %w", filepath.Join(filepath.Base(dir), File), err)
	}
	return m, nil
}
