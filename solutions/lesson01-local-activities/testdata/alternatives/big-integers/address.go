package checkout

import (
	"time"

	"go.temporal.io/sdk/workflow"
)

// localNormalizeChange is recorded in histories, so its value must never change.
const localNormalizeChange = "normalize-postal-code-locally"

// AddressWorkflow returns a postal code, cleaned up.
func AddressWorkflow(ctx workflow.Context, postalCode string) (string, error) {
	var normalize workflow.Future
	switch workflow.GetVersion(ctx, localNormalizeChange, workflow.DefaultVersion, 1) {
	case workflow.DefaultVersion:
		// Older histories hold a regular activity, and must still replay.
		regularCtx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: 10 * time.Second})
		normalize = workflow.ExecuteActivity(regularCtx, NormalizePostalCode, postalCode)
	default:
		normalize = startNormalize(ctx, postalCode)
	}

	var normalized string
	err := normalize.Get(ctx, &normalized)
	return normalized, err
}
