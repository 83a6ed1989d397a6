package checkout_test

// time.Now, time.Sleep, a random number, a native goroutine or a range over a
// map can pass every run and still break a replay. Temporal's workflowcheck
// reads the code, so it finds them without having to be lucky.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep13_WorkflowCodeIsDeterministic(t *testing.T) {
	labtest.CheckDeterminism(t, "keep workflow code deterministic")
}
