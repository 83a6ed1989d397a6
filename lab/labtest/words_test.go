package labtest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

type lastReport struct{ text string }

func (r *lastReport) Errorf(format string, args ...any) { r.text = fmt.Sprintf(format, args...) }

func TestAnAssertionSpeaksInTheStepsWordsFirst(t *testing.T) {
	var report lastReport
	assert.Equal(&report, "SW1A", "sw1a", "The code %q is wrong.", "x")
	assert.Equal(t, "The code \"x\" is wrong.\n\n  expected: \"SW1A\"\n  actual  : \"sw1a\"", explainAssertion(report.text))
}

func TestTheMonitorPassesOnWhatIsNotTheLearnersCrash(t *testing.T) {
	const stderr = "a line of logging\npanic: test timed out after 10m0s\n\ngoroutine 1 [running]:\ntesting.(*M).Run()\n"
	var answers, out strings.Builder
	monitorCrashes(strings.NewReader(announcement+"{}\n"+stderr), &answers, &out)
	assert.Equal(t, stderr, out.String())
}

func TestAPrintedPanicIsNoCrash(t *testing.T) {
	const printed = "panic: oh\n\ngoroutine 9 [running]:\ntemporallab/lesson04-goroutine-batch.safely()\n\t/x/account.go:5\n"
	var answers, lived, died strings.Builder
	monitorCrashes(strings.NewReader(printed+announcement+"{}\n"), &answers, &lived)
	assert.Equal(t, printed, lived.String())
	monitorCrashes(strings.NewReader(announcement+`{"Test": "TestStep01_X"}`+"\n"+printed), &answers, &died)
	assert.Contains(t, died.String(), "panicked at account.go:5")
}
