package labtest

import (
	"regexp"
	"slices"
	"strings"

	"go.uber.org/goleak"

	"temporallab/lab/internal/explain"
)

// CheckNoLeaks ends an InMemory step if a goroutine that began during the step
// is still there.
func (s *Step) CheckNoLeaks() {
	err := goleak.Find(s.before,
		// These three goroutines run the bubble itself.
		goleak.IgnoreAnyFunction("testing/synctest.Test"),
		goleak.IgnoreAnyFunction("testing/synctest.testingSynctestTest"),
		goleak.IgnoreAnyFunction("testing.tRunner"))
	if err == nil {
		return
	}
	const why = "Each attempt would leave more behind, with the memory that they hold, until the worker dies."
	if places := explain.Places(strings.ReplaceAll(err.Error(), "\n Goroutine ", "\n\n")); places != "" {
		s.Failf("The activity has returned, but goleak found goroutines of yours still there:\n\n%s\n\n"+why, places)
	}
	if functions := functionsInBubble(err.Error()); functions != "" {
		s.Failf("The activity has returned, but goleak found goroutines still there. Your code started them through "+
			"another package, so their stacks show no line of yours. They are in:\n\n%s\n\n"+why, functions)
	}
}

// inBubble matches goleak's heading for a goroutine that descends from the step.
// Those outside the bubble belong to the kit, such as the client of an earlier step's server.
var inBubble = regexp.MustCompile(`synctest bubble \d+.*, with (\S+) on top of the stack`)

func functionsInBubble(leaks string) string {
	const most = 5
	var lines []string
	for _, match := range inBubble.FindAllStringSubmatch(leaks, -1) {
		lines = append(lines, "  "+explain.Clip(match[1], width-2))
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	return strings.Join(lines[:min(len(lines), most)], "\n")
}
