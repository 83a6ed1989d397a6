package checkout_test

// testsuite writes no history, so this step runs on a real server and reads the
// real one. A local activity leaves a single MarkerRecorded event, which holds
// its result. Run this step with -v to see the whole history.

import (
	"testing"

	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	historypb "go.temporal.io/api/history/v1"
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

		var markers, scheduled []*historypb.HistoryEvent
		events := server.Client.GetWorkflowHistory(server.Context, run.ID, "", false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
		for events.HasNext() {
			event, err := events.Next()
			step.Must(err)
			switch {
			case event.GetMarkerRecordedEventAttributes().GetMarkerName() == "LocalActivity":
				markers = append(markers, event)
			case event.GetEventType() == enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED:
				scheduled = append(scheduled, event)
			}
		}
		require.Equal(step, 2, len(markers), "The history should have a marker for each of the two local activities.")
		require.Equal(step, 1, len(scheduled), "The history should have one scheduled activity, which is the charge.")
		task := scheduled[0].GetActivityTaskScheduledEventAttributes().GetWorkflowTaskCompletedEventId()
		for _, marker := range markers {
			if marker.GetMarkerRecordedEventAttributes().GetWorkflowTaskCompletedEventId() != task {
				step.Failf("The markers and the charge were written by different workflow tasks.\n\nSomething between " +
					"them waits for the server, a timer perhaps, which costs the round trip that local activities save.")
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

		quick := run.Histories()[0]
		regular, local := history.Count(twin.Histories()...), history.Count(quick)
		ofGetVersion := 2 * local.ByType[enumspb.EVENT_TYPE_UPSERT_WORKFLOW_SEARCH_ATTRIBUTES] // a marker, and this event
		step.CheckEvents("The checkout's history", local.Events-ofGetVersion, 5+2+6)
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
