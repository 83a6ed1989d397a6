package checkout_test

// A worker rebuilds a workflow by running its code against its history, and the
// commands must match. A marker is not a scheduled activity, so making an
// activity local breaks every execution in flight, unless the change is
// versioned. Replaying recorded histories finds that before a deployment does.

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/mock"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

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
		commands := step.Commands("NormalizePostalCode")
		checkLocalOptions(step, "AddressWorkflow's local activity", *commands[len(commands)-1].Local)

		step.HideHistory() // the run that matters now is the old one
		replayer := worker.NewWorkflowReplayer()
		replayer.RegisterWorkflow(checkout.AddressWorkflow)
		if replayer.ReplayWorkflowHistoryFromJSONFile(slog.New(slog.DiscardHandler), "testdata/address-before.json") != nil {
			step.Failf("New executions work, but testdata/address-before.json no longer replays. It holds " +
				"ActivityTaskScheduled where your code now asks for something else.\n\nDeploy this, and every execution " +
				"in flight is stuck with a non-determinism error. Branch on workflow.GetVersion, and keep the old path.")
		}
		checkBothPaths(step)
		step.Logf("The checkout replays with no local activity run. Old and new AddressWorkflow histories both replay.")
	})
}

// checkBothPaths runs each path to its end. A replay compares only the commands, and not the result.
func checkBothPaths(step *labtest.Step) {
	for _, path := range []string{"old", "new"} {
		for _, trouble := range []error{nil, temporal.NewNonRetryableApplicationError("out of order", "Broken", nil)} {
			step.BeforeActivity(func(context.Context, labtest.ActivityRun) error { return trouble })
			env := step.NewWorkflowEnv(sim.World{})
			if path == "old" {
				env.OnGetVersion(mock.Anything, workflow.DefaultVersion, 1).Return(workflow.DefaultVersion)
			}
			env.ExecuteWorkflow(checkout.AddressWorkflow, " sw1a 1aa ")
			var postalCode string
			if err := env.GetWorkflowResult(&postalCode); (err != nil) != (trouble != nil) || (err == nil && postalCode != "SW1A1AA") {
				step.Failf("On its %s path, AddressWorkflow did not return the activity's result or its error.\n\n"+
					"Executions that are still running take the old path to their end, so both must work.", path)
			}
		}
	}
}
