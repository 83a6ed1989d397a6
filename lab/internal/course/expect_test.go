package course

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"temporallab/lab/internal/stepreport"
)

func TestMismatch(t *testing.T) {
	const steps = 3
	// ran returns a verdict in which the first steps pass.
	ran := func(passed int, then ...StepResult) Verdict {
		var v Verdict
		for n := range passed {
			v.Steps = append(v.Steps, StepResult{Report: stepreport.Report{Number: n + 1}, Status: Passed})
		}
		v.Steps = append(v.Steps, then...)
		return v
	}
	endsAt := func(step int, verdict stepreport.Verdict, output string) Verdict {
		return ran(step-1, StepResult{Report: stepreport.Report{Number: step, Verdict: verdict}, Status: Failed, Output: output})
	}
	const right = "It is off\nby one, and paid twice.\n"
	solution, mistake := Case{}, Case{FailsAt: 2, Says: []string{"off by one", "paid twice"}}

	for name, c := range map[string]struct {
		Case
		verdict Verdict
		want    string
	}{
		"a solution passes":    {solution, ran(steps), ""},
		"a solution fails":     {solution, endsAt(3, stepreport.Failed, right), "it fails at step 3, and must pass"},
		"a step is missing":    {solution, ran(2), "not all of the 3 steps in lesson.json ran"},
		"a step is skipped":    {solution, ran(2, StepResult{Status: Skipped}), "not all of the 3 steps in lesson.json ran"},
		"a step runs twice":    {solution, ran(2, ran(1).Steps...), "not all of the 3 steps in lesson.json ran"},
		"go test fails after":  {solution, Verdict{Steps: ran(steps).Steps, Broken: "exit status 2"}, "its tests do not run"},
		"a mistake is caught":  {mistake, endsAt(2, stepreport.Failed, right), ""},
		"it gets through":      {mistake, ran(steps), "it passes, and must fail at step 2"},
		"it does not compile":  {mistake, Verdict{Broken: "undefined: x"}, "its tests do not run"},
		"it fails too soon":    {mistake, endsAt(1, stepreport.Failed, right), "it fails at step 1, not at step 2"},
		"it fails too late":    {mistake, endsAt(3, stepreport.Failed, right), "it fails at step 3, not at step 2"},
		"a phrase is missing":  {mistake, endsAt(2, stepreport.Failed, "off by one"), `its failure does not say "paid twice"`},
		"its failure is long":  {mistake, endsAt(2, stepreport.Failed, strings.Repeat(right, 13)), "its failure does not fit on a screen"},
		"the server died":      {mistake, endsAt(2, stepreport.MachineFault, right), "step 2 could not run on this machine"},
		"the test was killed":  {mistake, endsAt(2, "", right), "its step ended without a verdict"},
		"its step is unlisted": {Case{FailsAt: 4}, ran(steps), "it must fail at step 4, which lesson.json does not list"},
	} {
		assert.Equal(t, c.want, c.mismatch(c.verdict, steps), name)
	}
}
