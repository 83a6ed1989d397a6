package checkout_test

// A local activity's result lives in the worker's memory until the workflow task
// completes and writes the marker. This step kills a real worker process on
// either side of that moment, and counts how often the work is done.

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

func TestStep08_ALocalActivityIsDurableOnlyOnceItsMarkerIs(t *testing.T) {
	labtest.OnServer(t, "kill the worker", "predictions.go", func(step *labtest.Step, server *labtest.Server) {
		step.CheckWorkerOptions()
		payments := &sim.Payments{}
		world := sim.World{Payments: payments}
		victim := server.SpawnWorker(world)

		// crash runs a checkout, and kills the worker at the moment that arm chooses.
		crash := func(arm func(kill func())) (markersAtKill, runs int) {
			var killed atomic.Bool
			arm(sync.OnceFunc(func() {
				victim.Kill()
				killed.Store(true)
			}))
			runsBefore := step.Runs("PriceCart")
			run := server.Start(checkout.QuickCheckoutWorkflow, newOrder())
			server.Await("the moment to kill the worker", killed.Load)
			markersAtKill = len(run.Histories()[0].LocalActivityMarkers())

			victim = server.SpawnWorker(world)
			var receipt shop.Receipt
			step.Must(run.Wait(&receipt))
			if receipt != rightReceipt || len(payments.Taken()) != 1 {
				step.Failf("After a crash the order has %d charges, and the receipt is:\n\n  %+v\n\nWork that runs again must "+
					"give the same answer, and a workflow may keep nothing outside its own variables.", len(payments.Taken()), receipt)
			}
			return markersAtKill, step.Runs("PriceCart") - runsBefore
		}
		afterPriceCart := func(kill func()) {
			step.AfterActivity(func(run labtest.ActivityRun) {
				if run.Name == "PriceCart" {
					kill()
				}
			})
		}
		beforeCharge := func(kill func()) {
			step.BeforeActivity(func(_ context.Context, run labtest.ActivityRun) error {
				if run.Name == "ChargeCard" {
					kill()
				}
				return nil
			})
		}

		markers, runsEarly := crash(afterPriceCart)
		_, runsLate := crash(beforeCharge)

		step.CheckPrediction("RunsIfKilledBeforeMarkers", checkout.RunsIfKilledBeforeMarkers, runsEarly,
			"PriceCart had returned, but its marker had not been sent. The next worker found no trace of either local "+
				"activity, and ran both again. That is why local work must be idempotent.")
		step.CheckPrediction("RunsIfKilledAfterMarkers", checkout.RunsIfKilledAfterMarkers, runsLate,
			"The workflow task that scheduled the charge also wrote the markers. The next worker read the results from them.")
		step.Logf("Killed with %d markers written, PriceCart ran %d times. Killed after the markers, it ran %d. One charge in all.",
			markers, runsEarly, runsLate)
	})
}
