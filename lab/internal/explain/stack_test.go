package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPlaceSkipsTheStepsAndTheKit(t *testing.T) {
	for function, want := range map[string]string{
		"temporallab/lesson04-goroutine-batch.Pool.process.func1(0x1)":            "pool.go:42 in process",
		"temporallab/lesson04-goroutine-batch.(*progress).credit(...)":            "pool.go:42 in credit",
		"temporallab/lesson04-goroutine-batch.takeSlot({0x1, 0x2})":               "pool.go:42 in takeSlot",
		"created by temporallab/lesson04-goroutine-batch.Pool.Run in goroutine 7": "pool.go:42 in Run",
		"temporallab/lesson04-goroutine-batch_test.TestStep01_Claim.func1()":      "",
		"temporallab/lab/sim.(*Bank).serve(0x1)":                                  "",
	} {
		assert.Equal(t, want, Place("goroutine 1 [running]:\n"+function+"\n\tC:/My Files/pool.go:42 +0x1d\n"), function)
	}
}
