package chunked_test

// A limiter counts the calls of one process, and chunks run on many workers. They
// need no shared counter: the workflow knows which chunks run, so it can give each
// a share of the rate, as it does with the slots.

import (
	"fmt"
	"testing"
	"time"

	"temporallab/lab/bank"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	chunked "temporallab/lesson05-chunked"
)

func TestStep15_AllChunksTogetherKeepToARate(t *testing.T) {
	labtest.InMemory(t, "share a rate between chunks", "chunk.go, input.go, activities.go", func(step *labtest.Step) {
		b := step.NewBank(sim.Config{Accounts: 1})
		if runBatch(step, b, labtest.With(step, chunked.BatchInput{Period: period}, struct{ Rate float64 }{-1}), nil); b.Calls() > 0 {
			step.Failf("A batch with a Rate of -1 was not refused.\n\nReturn the error of pool.CheckRate before any work begins.")
		}
		for _, c := range []struct {
			accounts, chunkSize int
			perSecond           float64
			advice              string
		}{
			{1300, 100, 50, "The Rate is for the whole batch. Share it between the chunks that run, and give each share to its pool."},
			{300, 23, 3, "The chunks all take their turns in the same moment. At a low rate, run fewer chunks at a time."},
			{550, 500, 50, "A short page ends early. Share the rate by the sizes of the chunks, or make the chunks equal."},
			{26, 2, 0.5, "A rate can be below 1. Keep it a float64."},
		} {
			b := step.NewBank(sim.Config{Accounts: c.accounts, Latency: 100 * time.Millisecond, MaxRate: c.perSecond})
			input := labtest.With(step, chunked.BatchInput{ChunkSize: c.chunkSize}, struct{ Rate float64 }{c.perSecond})
			atNinetyPercent := time.Duration(float64(c.accounts)/c.perSecond/0.9) * time.Second

			meet(step, b, input, bank.Limits{},
				sim.Own(fmt.Sprintf("The bank begins %v accounts a second, and refuses more. The input's Rate says so.", c.perSecond))).
				MustFinish(c.advice).MustNotBeRefusedOver(c.accounts/100, c.advice).
				MustNotTakeOver(atNinetyPercent, "The batch must use 90% of the rate. When few chunks are left, each needs a larger share. "+
					"A short chunk needs a smaller share than a long one.")
		}
	})
}
