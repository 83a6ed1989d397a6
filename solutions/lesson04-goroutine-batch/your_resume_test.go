package pool_test

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"temporallab/lab/bank"
	"temporallab/lab/sim"
	pool "temporallab/solutions/lesson04-goroutine-batch"
)

func TestARetryDoesExactlyWhatIsLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the clock is simulated in here
		b := sim.NewBank(sim.Config{Accounts: 20})
		activities := &pool.Activities{Bank: b}
		input := pool.BatchInput{Period: "2027-01", Accounts: b.All(), Concurrency: 4}
		var suite testsuite.WorkflowTestSuite
		suite.SetLogger(slog.New(slog.DiscardHandler))

		// The first attempt ends after ten seconds. By then every account is done but one in the middle.
		b.Hold(5)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		first := suite.NewTestActivityEnvironment()
		first.SetWorkerOptions(worker.Options{BackgroundActivityContext: ctx, MaxHeartbeatThrottleInterval: time.Second})
		first.RegisterActivity(activities)
		var last atomic.Pointer[pool.Checkpoint]
		first.SetOnActivityHeartbeatListener(func(_ *activity.Info, details converter.EncodedValues) {
			var checkpoint pool.Checkpoint
			if details.Get(&checkpoint) == nil {
				last.Store(&checkpoint)
			}
		})
		_, err := first.ExecuteActivity(activities.ProcessInterestAccrualBatch, input)
		require.Error(t, err)
		require.NotNil(t, last.Load(), "no heartbeat had a checkpoint")

		b.Release(5)
		retry := suite.NewTestActivityEnvironment()
		retry.RegisterActivity(activities)
		retry.SetHeartbeatDetails(*last.Load())
		value, err := retry.ExecuteActivity(activities.ProcessInterestAccrualBatch, input)
		require.NoError(t, err)

		var result bank.Result
		require.NoError(t, value.Get(&result))
		ledger := b.Audit(input.Period)
		require.Empty(t, ledger.Lost, "accounts that were never paid")
		require.Empty(t, ledger.Repeated, "accounts that were done again")
		require.Equal(t, bank.Result{Credited: 20, Interest: ledger.Interest}, result)
	})
}
