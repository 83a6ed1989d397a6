package checkout

import (
	"time"

	"go.temporal.io/sdk/workflow"
)

// AddressWorkflow returns a postal code, cleaned up.
func AddressWorkflow(ctx workflow.Context, postalCode string) (string, error) {
	// This workflow is in production, and testdata/address-before.json is a
	// history that it wrote there.
	//
	// TODO (step 9): make new executions run NormalizePostalCode as a local
	// activity. Executions that began with this code must still replay and finish.
	regularCtx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: 10 * time.Second})
	normalize := workflow.ExecuteActivity(regularCtx, NormalizePostalCode, postalCode)

	var normalized string
	err := normalize.Get(ctx, &normalized)
	return normalized, err
}
