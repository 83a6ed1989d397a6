package harness

import "slices"

// tail keeps the end of what a process prints. Read it once the process has ended.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4 << 20 // a crash can dump thousands of stacks, and its cause comes first
	if t.text = append(t.text, p...); len(t.text) > 2*kept {
		t.text = slices.Delete(t.text, 0, len(t.text)-kept)
	}
	return len(p), nil
}

func (t *tail) String() string { return string(t.text) }

func describeExit(err error) string {
	if err == nil {
		return "exit status 0"
	}
	return err.Error()
}
