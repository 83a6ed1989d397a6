package parallel_test

// Parallel Go code often uses go statements, channels and sync.WaitGroup. In a workflow
// they can pass every run and still break a replay, since Go orders them and not
// the history. Temporal's workflowcheck reads the code, so it needs no luck.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep15_WorkflowCodeIsDeterministic(t *testing.T) {
	labtest.CheckDeterminism(t, "keep workflow code deterministic")
}
