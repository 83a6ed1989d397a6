package labtest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"temporallab/lab/internal/proc"
	"temporallab/lab/internal/stepreport"
)

func TestADeadServerIsTheMachinesFault(t *testing.T) {
	var output strings.Builder
	err := proc.Go{Env: []string{"LAB_ALL=1"}}.Run(t.Context(), &output, &output, "test", "-count=1", "-json", "./testdata/faults")

	assert.Error(t, err)
	assert.Regexp(t, `"Action":"attr".*"TestStep01_.*`+string(stepreport.MachineFault), output.String())
	assert.Contains(t, output.String(), "the Temporal server has stopped")
	assert.NotContains(t, output.String(), "hangs")
	assert.Regexp(t, `"Action":"pass".*"TestStep02_`, output.String())
	assert.Regexp(t, `"Action":"pass".*"TestOfTheLearnersOwn`, output.String(), "workflowtest must work under labtest.Main")
}
