package checkout_test

// A worker rebuilds a workflow by running its code against its history, and the
// commands must match. A marker is not a scheduled activity, so making an
// activity local breaks every execution in flight, unless the change is
// versioned. Replaying recorded histories finds that before a deployment does.

import (
	"log/slog"
	"testing"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

func TestStep09_OldAndNewHistoriesReplay(t *testing.T) {
	labtest.OnServer(t, "replay, and change a workflow safely", "address.go", func(step *labtest.Step, server *labtest.Server) {
		server.StartWorker(sim.World{Payments: &sim.Payments{}})

		// Replay reads a local activity's result from its marker.
		order := server.Start(checkout.QuickCheckoutWorkflow, newOrder())
		step.Must(order.Wait(nil))
		step.CheckReplay(order.Histories()...)
		if runs := step.Runs("NormalizePostalCode") + step.Runs("PriceCart"); runs != 2 {
			step.Failf("A checkout and its replay ran local activities %d times. The replay should run none.", runs)
		}

		var postalCode string
		address := server.Start(checkout.AddressWorkflow, " sw1a 1aa ")
		step.Must(address.Wait(&postalCode))
		fresh := address.Histories()[0]
		if len(fresh.LocalActivityMarkers()) != 1 || len(fresh.OfType(enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED)) != 0 {
			step.Failf("A new AddressWorkflow should run NormalizePostalCode as a local activity, and schedule no regular one.\n\n" +
				"Make that change, and see what it does to an execution that began before it.")
		}
		if postalCode != "SW1A1AA" {
			step.Failf("AddressWorkflow returned %q, not \"SW1A1AA\".", postalCode)
		}
		step.CheckReplay(fresh)

		step.HideHistory() // the run that matters now is the old one
		replayer := worker.NewWorkflowReplayer()
		replayer.RegisterWorkflow(checkout.AddressWorkflow)
		if replayer.ReplayWorkflowHistoryFromJSONFile(slog.New(slog.DiscardHandler), "testdata/address-before.json") != nil {
			step.Failf("New executions work, but testdata/address-before.json no longer replays. It holds " +
				"ActivityTaskScheduled where your code now asks for something else.\n\nDeploy this, and every execution " +
				"in flight is stuck with a non-determinism error. Branch on workflow.GetVersion, and keep the old path.")
		}
		step.Logf("The checkout replays with no local activity run. Old and new AddressWorkflow histories both replay.")
	})
}
