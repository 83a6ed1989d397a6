package checkout_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/coursetest"
	"temporallab/lab/shop"
	checkout "temporallab/solutions/lesson01-local-activities"
)

func TestSolution(t *testing.T) { coursetest.Solution(t) }

// The steps do not ask this of a learner.
func TestASignalWithNoAddressChangesNothing(t *testing.T) {
	env := new(testsuite.WorkflowTestSuite).NewTestWorkflowEnvironment()
	env.RegisterActivity(checkout.RenderInvoice)
	env.RegisterDelayedCallback(func() {
		env.SignalWorkflow(shop.InvoiceEmailSignal, "accounts@example.com")
		env.SignalWorkflow(shop.InvoiceEmailSignal, nil)
	}, 0)
	env.ExecuteWorkflow(checkout.InvoiceWorkflow, shop.Invoice{})

	var invoice shop.Invoice
	require.NoError(t, env.GetWorkflowResult(&invoice))
	require.Equal(t, "accounts@example.com", invoice.Email)
}
