package pool_test

// Goroutines, channels and clocks are what this lesson is made of, and all of
// them are allowed in an activity. In the workflow none is. Temporal's
// workflowcheck makes sure that they have stayed out of the workflow.

import (
	"testing"

	"temporallab/lab/labtest"
)

func TestStep17_WorkflowCodeIsDeterministic(t *testing.T) {
	labtest.CheckDeterminism(t, "keep workflow code deterministic")
}
