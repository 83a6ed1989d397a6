package labtest

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"temporallab/lab/internal/explain"
	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/stepreport"
	"temporallab/lab/internal/workspace"
)

// YourTest describes a test that the learner writes.
type YourTest struct {
	Lesson string // its folder's name
	File   string

	// The test must pass on the lesson's solution and on these alternatives to it.
	Alternatives []string
	Differences  string // for a test that fails on an alternative: what it may have overlooked

	// It must fail on each of these.
	Bugs []Bug
}

// Bug is one of the lesson's known mistakes.
type Bug struct {
	Mistake string
	Missed  string // what a test that passes on it did not look at
}

// JudgeTest is a whole step: it runs the learner's test against right and wrong
// answers. The learner's own code plays no part, so the verdict is kept until the
// test changes.
func JudgeTest(t *testing.T, title string, test YourTest) {
	runStep(t, stepreport.OfATest, title, test.File, func(s *Step) {
		s.waitingForKit.Store(true)
		j, err := judge(test)
		switch {
		case err != nil:
			s.blameMachine("Your test could not be judged, and "+explain.NotToBlame+" for this:\n\n%s\n\n"+
				"Run `go tool lab setup`, which needs the Go module proxy once.", explain.Plainly(err.Error()))
		case j.NoTest:
			s.Failf("%s has no test.\n\nWrite a `func TestXxx(t *testing.T)` in it. This step's section of README.md says what it must check.", test.File)
		case j.Skipped:
			s.Failf("Your test in %s is skipped.\n\nA skipped test finds nothing. Write it, and remove the call to t.Skip. "+
				"The TODO in it and this step's section of README.md say what it must check.", test.File)
		case j.CompileError != "":
			s.Failf("Your test does not compile by itself, against the solution:\n\n%s\n\nIt must work alone, as it will at work. "+
				"Use nothing from the other test files, and only those names of your code that the stubs came with.", excerpt(j.CompileError, 5))
		case j.FailedOn != "":
			var differences string
			if slices.ContainsFunc(test.Alternatives, func(name string) bool { return strings.Contains(j.FailedOn, name) }) {
				differences = " " + test.Differences
			}
			s.Failf("Your test fails on right code, which is %s:\n\n%s\n\nA test that fails on right code is soon ignored. Check "+
				"what the code must do, and not how your own code does it.%s", j.FailedOn, excerpt(testFailure(j.Output), 12), differences)
		case len(j.Missed) > 0:
			s.Failf("%s", test.explainMiss(j.Missed))
		}
		s.Logf("Your test passes on %d right answers, and fails on %d wrong ones.", 1+len(test.Alternatives), len(test.Bugs))
	})
}

func (test YourTest) explainMiss(missed []stepreport.MissedBug) string {
	count := fmt.Sprintf("Your test misses %d of this step's %d bugs.", len(missed), len(test.Bugs))
	if len(missed) == len(test.Bugs) {
		count = "Your test passes on every one of this step's bugs, so it does not check what the step is about yet."
	}
	first, advice := missed[0], ""
	for _, bug := range test.Bugs {
		if bug.Mistake == first.Name {
			advice = bug.Missed
		}
	}
	return fmt.Sprintf("%s It passes on the solution with this change, which is the mistake %s:\n\n%s\n\nIn production: %s\n\n%s",
		count, first.Name, excerpt(first.Diff, 6), first.Cost, advice)
}

// noise is what a failed test prints that says nothing about why.
var noise = regexp.MustCompile(`(?m)^(?:\d{4}/\d\d/\d\d \S+ (?:DEBUG|INFO|WARN|ERROR).*|FAIL|\s*(?:Error Trace|Test):.*|\s*\S+\.go:\d+)\n`)

func testFailure(output string) string { return noise.ReplaceAllString(output, "") }

// excerpt indents the first lines of a text, so that they are not wrapped.
func excerpt(text string, most int) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && len(lines) < most {
			lines = append(lines, "  "+explain.Clip(explain.Plainly(line), 2*width))
		}
	}
	return strings.Join(lines, "\n")
}

func judge(test YourTest) (j stepreport.Judgement, err error) {
	request := stepreport.Request{Lesson: test.Lesson, Alternatives: test.Alternatives}
	for _, bug := range test.Bugs {
		request.Mistakes = append(request.Mistakes, bug.Mistake)
	}
	root, err := workspace.Root()
	if err != nil {
		return j, err
	}
	kept, err := judgementFile(root, test.File, request)
	if err != nil {
		return j, err
	}
	if text, err := os.ReadFile(kept); err == nil && json.Unmarshal(text, &j) == nil {
		return j, nil
	}

	request.Path, err = filepath.Abs(test.File)
	encoded, encodeErr := json.Marshal(request)
	if err = errors.Join(err, encodeErr); err != nil {
		return j, err
	}
	answer, err := proc.Go{Dir: root, Env: []string{"GOFLAGS=", "GOWORK=off"}}.Output(context.Background(), "tool", "lab", "judge", string(encoded))
	if err == nil {
		err = json.Unmarshal([]byte(answer), &j)
	}
	// A failure on right code may be the machine's, and a test that was saved meanwhile is another test.
	request.Path = ""
	if now, _ := judgementFile(root, test.File, request); err == nil && j.FailedOn == "" && now == kept {
		_ = errors.Join(os.MkdirAll(filepath.Dir(kept), 0o755), os.WriteFile(kept, []byte(answer), 0o644)) // or it is judged again
	}
	return j, err
}

// judgementFile is where the verdict is kept. Its name changes with the test, and with anything that the test runs against.
func judgementFile(root, testFile string, request stepreport.Request) (string, error) {
	text, _ := os.ReadFile(testFile) // a missing file has a verdict too
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %q %v", root, text, request)
	cache, err := workspace.CacheDir()
	for _, folder := range []string{"lab", "solutions"} {
		err = errors.Join(err, fs.WalkDir(os.DirFS(root), folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			info, err := entry.Info()
			if err == nil {
				fmt.Fprintln(digest, name, info.Size(), info.ModTime().UnixNano())
			}
			return err
		}))
	}
	return filepath.Join(cache, "judgements", fmt.Sprintf("%.16x", digest.Sum(nil))), err
}
