package labtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWrapKeepsEveryWordAndFitsTheScreen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var words []string
		for range random.IntN(80) {
			words = append(words, strings.Repeat("é", 1+random.IntN(20)))
		}
		wrapped := wrap(strings.Join(words, " "))
		require.Equal(t, strings.Join(words, " "), strings.ReplaceAll(wrapped, "\n", " "))
		for line := range strings.SplitSeq(wrapped, "\n") {
			require.LessOrEqual(t, len([]rune(line)), width)
		}
	}
}

func TestLearnerPlaceSkipsTheStepsAndTheKit(t *testing.T) {
	for function, want := range map[string]string{
		"temporallab/lesson04-goroutine-batch.Pool.process.func1(0x1)":            "pool.go:42 in process",
		"temporallab/lesson04-goroutine-batch.(*progress).credit(...)":            "pool.go:42 in credit",
		"temporallab/lesson04-goroutine-batch.takeSlot({0x1, 0x2})":               "pool.go:42 in takeSlot",
		"created by temporallab/lesson04-goroutine-batch.Pool.Run in goroutine 7": "pool.go:42 in Run",
		"temporallab/lesson04-goroutine-batch_test.TestStep01_Claim.func1()":      "",
		"temporallab/lab/sim.(*Bank).serve(0x1)":                                  "",
	} {
		assert.Equal(t, want, learnerPlace("goroutine 1 [running]:\n"+function+"\n\tC:/My Files/pool.go:42 +0x1d\n"), function)
	}
}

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
