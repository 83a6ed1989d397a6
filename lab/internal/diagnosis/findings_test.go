package diagnosis

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"temporallab/lab/internal/course"
)

func read(t *testing.T, path string) *Job {
	job := &Job{}
	require.NoError(t, job.ReadFiles([]string{path}, quietly))
	return job
}

// These two depend on times, so they use recordings of lesson 1's mistakes.
func TestFindingsInRecordedMistakes(t *testing.T) {
	assert.Equal(t, []string{"slow-local-activity"}, kinds(read(t, "testdata/slow-work-left-local.json.gz")))
	job := read(t, "testdata/price-left-regular.json.gz")
	assert.Equal(t, []string{"could-be-local"}, kinds(job))
	assert.Contains(t, evidence(job), "ChargeCard and PriceCart")
}

// jobOf numbers events that are written as "Type", attributes, and sets them a minute apart.
func jobOf(t *testing.T, events ...[2]string) *Job {
	var objects []string
	for i, e := range events {
		objects = append(objects, fmt.Sprintf(`{"eventId": %d, "eventTime": %q, "eventType": %q, "%sEventAttributes": {%s}}`,
			i+1, time.Date(2027, 1, 1, 0, i, 0, 0, time.UTC).Format(time.RFC3339), e[0], strings.ToLower(e[0][:1])+e[0][1:], e[1]))
	}
	path := filepath.Join(t.TempDir(), "history.json")
	require.NoError(t, os.WriteFile(path, []byte("["+strings.Join(objects, ",")+"]"), 0o600))
	return read(t, path)
}

func TestTimeInATaskQueueIsNotALongActivity(t *testing.T) {
	scheduled, timedOut := [2]string{"ActivityTaskScheduled"}, [2]string{"ActivityTaskTimedOut", `"scheduledEventId": 1`}
	assert.Empty(t, kinds(jobOf(t, scheduled, timedOut)))
	assert.Equal(t, []string{"no-heartbeat-timeout"}, kinds(jobOf(t, scheduled, [2]string{"ActivityTaskStarted", `"scheduledEventId": 1`}, timedOut)))
}

func TestALoopThatWaitsIsNoBatch(t *testing.T) {
	for between, want := range map[string][]string{
		"TimerFired": nil, "WorkflowExecutionSignaled": nil, "WorkflowTaskScheduled": {"one-at-a-time", "cost-per-item"},
	} {
		var events [][2]string
		for range 60 {
			events = append(events, [2]string{"ActivityTaskScheduled"},
				[2]string{"ActivityTaskFailed", fmt.Sprint(`"scheduledEventId": `, len(events)+1)}, [2]string{between})
		}
		assert.Equal(t, want, kinds(jobOf(t, events...)), between)
	}
}

func TestALongHistoryIsNamedFromAFifthOfTheLimit(t *testing.T) {
	for length, want := range map[int][]string{10_239: nil, 10_240: {"long-history"}} {
		assert.Equal(t, want, kinds(jobOf(t, slices.Repeat([][2]string{{"TimerFired"}}, length)...)), length)
	}
}

func TestAFolderWithoutAHistoryIsRefused(t *testing.T) {
	assert.ErrorContains(t, (&Job{}).ReadFiles([]string{t.TempDir()}, quietly), "holds no history")
}

func TestEveryFindingPointsAtARealStep(t *testing.T) {
	lessons, err := course.Lessons()
	require.NoError(t, err)
	for _, step := range []Step{
		localStep, slowLocalStep, childrenStep, fanOutStep, windowStep, continueStep, ownInputStep, heartbeatStep, chunkStep, cursorStep,
	} {
		hints, err := lessons[step.Lesson-1].Hints()
		require.NoError(t, err)
		assert.Equal(t, hints[step.Number-1].Title, step.StepTitle)
	}
}
