package checkout

import "temporallab/lab/todo"

// Step 5 compares these predictions with real histories. A workflow with nothing in it has
// 5 events: it starts, one workflow task is scheduled, started and completed,
// and it completes. A regular activity adds 3 events of its own and the 3 of
// the workflow task that takes its result. A local activity adds one marker.
//
// TODO (step 5): replace each guess with a number.
const (
	// EventsAllRegular is for a checkout with three regular activities in a row.
	EventsAllRegular = todo.Guess

	// EventsQuickCheckout is for QuickCheckoutWorkflow.
	EventsQuickCheckout = todo.Guess
)

// Step 8 kills a worker in the middle of a checkout, and another worker finishes the checkout.
// These constants say how many times PriceCart runs, on both workers together.
//
// TODO (step 8): replace each guess with a number, and remove the import.
const (
	// RunsIfKilledBeforeMarkers is for a kill just after PriceCart has returned.
	RunsIfKilledBeforeMarkers = todo.Guess

	// RunsIfKilledAfterMarkers is for a kill just as ChargeCard begins.
	RunsIfKilledAfterMarkers = todo.Guess
)
