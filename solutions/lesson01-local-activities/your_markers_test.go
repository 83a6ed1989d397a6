package checkout_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/shop"
	"temporallab/lab/sim"
	"temporallab/lab/workflowtest"
	checkout "temporallab/solutions/lesson01-local-activities"
)

func TestACheckoutHasTwoLocalActivitiesAndOneRegular(t *testing.T) {
	server := workflowtest.NewServer(t)
	server.StartWorker(workflowtest.Worker{
		TaskQueue: checkout.TaskQueue,
		Options:   checkout.WorkerOptions(),
		Register:  func(r worker.Registry) { checkout.Register(r, &sim.Payments{}) },
	})
	order := shop.Order{
		ID: "order-1", PostalCode: "75001", CardToken: "card-1",
		Cart: shop.Cart{Country: "FR", Items: []shop.Item{{SKU: "tea", UnitPrice: 450, Quantity: 2}}},
	}

	options := client.StartWorkflowOptions{TaskQueue: checkout.TaskQueue}
	run, err := server.Client.ExecuteWorkflow(server.Context, options, checkout.QuickCheckoutWorkflow, order)
	require.NoError(t, err)
	require.NoError(t, run.Get(server.Context, nil))

	local, regular := 0, 0
	events := server.Client.GetWorkflowHistory(server.Context, run.GetID(), "", false, enumspb.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		require.NoError(t, err)
		// GetVersion and SideEffect write markers too, under other names.
		if event.GetMarkerRecordedEventAttributes().GetMarkerName() == "LocalActivity" {
			local++
		}
		if event.GetEventType() == enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED {
			regular++
		}
	}
	require.Equal(t, 2, local, "local activities")
	require.Equal(t, 1, regular, "regular activities")
}
