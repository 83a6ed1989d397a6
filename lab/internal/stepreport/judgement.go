package stepreport

// A step that judges a test of the learner's asks `lab judge` to do it, and so
// links none of what that takes. These travel between them as JSON.

// Request names a learner's test file, and the code to run it against.
type Request struct {
	Lesson       string   // its folder's name
	Path         string   // of the test file
	Alternatives []string // right answers, beside the solution
	Mistakes     []string
}

// Judgement is what came of a Request. The zero value means that the test is good.
type Judgement struct {
	NoTest       bool   `json:",omitempty"` // the file has no test function
	Skipped      bool   `json:",omitempty"`
	CompileError string `json:",omitempty"`

	FailedOn string `json:",omitempty"` // the right answer that the test refused
	Output   string `json:",omitempty"` // what it said then

	Missed []MissedBug `json:",omitempty"`
}

// MissedBug is a mistake that the test passed.
type MissedBug struct {
	Name, Cost string
	Diff       string // its first edit
}
