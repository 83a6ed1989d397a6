package checkout_test

// testsuite writes no history, so this step runs on a real server and reads the
// real one. A local activity leaves a single MarkerRecorded event, which holds
// its result. Run this step with -v to see the whole history.

import (
	"testing"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/history"
	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

func TestStep05_TwoMarkersAndOneScheduledActivity(t *testing.T) {
	labtest.OnServer(t, "count the events", "workflow.go, predictions.go", func(step *labtest.Step, server *labtest.Server) {
		step.HideHistory()
		server.StartWorker(sim.World{Payments: &sim.Payments{}}, func(r worker.Registry) {
			r.RegisterWorkflow(shop.RegularCheckoutWorkflow)
		})
		twin := server.Start(shop.RegularCheckoutWorkflow, newOrder())
		step.Must(twin.Wait(nil))
		run := server.Start(checkout.QuickCheckoutWorkflow, newOrder())
		step.Must(run.Wait(nil))

		quick := run.Histories()[0]
		markers := quick.LocalActivityMarkers()
		scheduled := quick.OfType(enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED)
		if len(markers) != 2 || len(scheduled) != 1 {
			step.Failf("The history has %d local-activity markers and %d scheduled activities, not 2 and 1.", len(markers), len(scheduled))
		}
		task := scheduled[0].GetActivityTaskScheduledEventAttributes().GetWorkflowTaskCompletedEventId()
		for _, marker := range markers {
			if marker.GetMarkerRecordedEventAttributes().GetWorkflowTaskCompletedEventId() != task {
				step.Failf("The markers and the charge were written by different workflow tasks.\n\nSomething between " +
					"them waits for the server, a timer perhaps, which spends the round trip that local activities save.")
			}
		}
		if first, second := history.Summary(markers[0]), history.Summary(markers[1]); first == "" || second == "" || first == second {
			step.Failf("The two markers have the summaries %q and %q, and each needs one of its own.\n\nAn event "+
				"records no arguments for a local activity. LocalActivityOptions.Summary is how you tell a person what it was for.", first, second)
		}
		// This is how production counts local activities: the server has no metric for them.
		if attempts := server.Counter("temporal_local_activity_total"); attempts != 2 {
			step.Failf("The SDK's metric temporal_local_activity_total reads %d, not 2. It counts attempts.", attempts)
		}

		regular, local := history.Count(twin.Histories()...), history.Count(quick)
		step.CheckPrediction("EventsAllRegular", checkout.EventsAllRegular, regular.Events,
			"That is 5 for the workflow, and 6 for each of three regular activities.")
		step.CheckPrediction("EventsQuickCheckout", checkout.EventsQuickCheckout, local.Events,
			"That is 5 for the workflow, 6 for the charge, and a marker for each local activity.")

		step.Logf("%d markers and %d events, against %d events with all three regular. Estimated Actions: %d against %d.",
			len(markers), local.Events, regular.Events, local.Actions, regular.Actions)
		for _, line := range quick.Timeline() {
			step.Logf(" %s", line)
		}
	})
}
