package checkout

import (
	"time"

	"go.temporal.io/sdk/workflow"
)

// AddressWorkflow returns a postal code, cleaned up.
func AddressWorkflow(ctx workflow.Context, postalCode string) (string, error) {
	var normalize workflow.Future
	if workflow.GetVersion(ctx, "normalize-locally", workflow.DefaultVersion, 1) == workflow.DefaultVersion {
		// Histories from before the change hold a scheduled activity here. This
		// branch can go once none of them is left to replay.
		regularCtx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: 10 * time.Second})
		normalize = workflow.ExecuteActivity(regularCtx, NormalizePostalCode, postalCode)
	} else {
		normalize = workflow.ExecuteLocalActivity(withLocalOptions(ctx, "Normalize the postal code"), NormalizePostalCode, postalCode)
	}
	var normalized string
	err := normalize.Get(ctx, &normalized)
	return normalized, err
}
