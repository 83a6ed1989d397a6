package explain

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"temporallab/lab/internal/workspace"
)

var (
	// learnerFrame matches a frame of a lesson's package in a Go stack trace.
	// The steps are in a package of their own, which ends in _test.
	learnerFrame = regexp.MustCompile(`(?m)^(?:created by | *)` + workspace.Module +
		`/lesson[a-z0-9-]+\.(?:\(?\*?\w+\)?\.)??(\w+)(?:\.func\d|\.gowrap\d|\(| in |\[|-).*\n\s+(.+\.go):(\d+)`)
	goroutineState = regexp.MustCompile(`goroutine \d+ \[([^\],(]+)`)
)

// Place returns the innermost line of the learner's in a stack trace,
// such as "pool.go:42 in Run", or "".
func Place(stack string) string {
	frame := learnerFrame.FindStringSubmatch(stack)
	if frame == nil {
		return ""
	}
	return fmt.Sprintf("%s:%s in %s", path.Base(frame[2]), frame[3], frame[1])
}

// Places lists where the learner's code is in a dump of many
// goroutines, in a few indented lines.
func Places(dump string) string {
	const most = 5
	var places []string
	for stack := range strings.SplitSeq(dump, "\n\n") {
		if place := Place(stack); place != "" {
			places = append(places, "  "+place+describeState(stack))
		}
	}
	slices.Sort(places)
	places = slices.Compact(places)
	return strings.Join(places[:min(len(places), most)], "\n")
}

func describeState(stack string) string {
	state := goroutineState.FindStringSubmatch(stack)
	switch {
	case state == nil:
		return ""
	case state[1] == "running" || state[1] == "runnable":
		return ", still running"
	case strings.Contains(stack, "(*coroutineState).initialYield"):
		return ", waiting in the workflow"
	case strings.Contains(stack, workspace.Module+"/lab/sim."):
		return ", waiting for the bank"
	default:
		return ", blocked (" + strings.TrimSpace(state[1]) + ")"
	}
}
