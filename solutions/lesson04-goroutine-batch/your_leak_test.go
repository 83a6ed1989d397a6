package pool_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/testsuite"
	"go.uber.org/goleak"

	"temporallab/lab/sim"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

func TestTheActivityLeavesNoGoroutineBehind(t *testing.T) {
	// A leak hides on the paths that return early, so the empty batch matters too.
	for _, accounts := range []int{0, 50} {
		t.Run(fmt.Sprint(accounts, " accounts"), func(t *testing.T) {
			defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
			b := sim.NewBank(sim.Config{Accounts: accounts, FailRate: 0.1})
			activities := &pool.Activities{Bank: b}
			var suite testsuite.WorkflowTestSuite
			env := suite.NewTestActivityEnvironment()
			env.RegisterActivity(activities)

			_, err := env.ExecuteActivity(activities.ProcessInterestAccrualBatch, pool.BatchInput{Period: "2027-01", Accounts: b.All()})

			require.NoError(t, err)
			require.Equal(t, accounts, b.Settled())
		})
	}
}
