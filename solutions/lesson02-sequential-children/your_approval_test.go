package children_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/testsuite"

	"temporallab/lab/sim"
	children "temporallab/solutions/lesson02-sequential-children"
)

func TestOnlyAnApprovalInTimeIsPaid(t *testing.T) {
	const margin = time.Minute
	for name, c := range map[string]struct {
		after    time.Duration
		approved bool
		paid     int
	}{
		"approved at the last moment": {children.ApprovalTimeout - margin, true, 1},
		"refused":                     {time.Hour, false, 0},
		"approved too late":           {children.ApprovalTimeout + margin, true, 0},
	} {
		t.Run(name, func(t *testing.T) {
			b := sim.NewBank(sim.Config{Accounts: 1})
			b.RequireApproval(0)
			var suite testsuite.WorkflowTestSuite
			suite.SetLogger(slog.New(slog.DiscardHandler))
			env := suite.NewTestWorkflowEnvironment()
			children.Register(env, b)
			// The clock jumps to the next timer whenever the workflow waits, so days pass at once.
			env.RegisterDelayedCallback(func() {
				env.SignalWorkflow(children.ApprovalSignal, children.Approval{Approved: c.approved, By: "treasury"})
			}, c.after)

			env.ExecuteWorkflow(children.InterestAccrualAccount, children.AccountInput{Period: "2027-01", AccountID: sim.ID(0)})

			require.Equal(t, c.paid, b.Audit("2027-01").Credited)
			require.Equal(t, c.paid == 1, env.GetWorkflowError() == nil, "it completes only if it is paid")
		})
	}
}
