package checkout

// Step 5 checks these against real histories. A workflow with nothing in it has
// 5 events: it starts, one workflow task is scheduled, started and completed,
// and it completes. A regular activity adds 3 events of its own and the 3 of
// the workflow task that takes its result. A local activity adds one marker.
const (
	// EventsAllRegular is for a checkout with three regular activities in a row.
	EventsAllRegular = 23

	// EventsQuickCheckout is for QuickCheckoutWorkflow.
	EventsQuickCheckout = 13
)

// Step 8 kills a worker in the middle of a checkout, and another finishes it.
// These are how often PriceCart runs in all, on both workers together. Markers
// reach the server only when the workflow task that holds them completes.
const (
	// RunsIfKilledBeforeMarkers is for a kill just after PriceCart has returned.
	RunsIfKilledBeforeMarkers = 2

	// RunsIfKilledAfterMarkers is for a kill just as ChargeCard begins.
	RunsIfKilledAfterMarkers = 1
)
