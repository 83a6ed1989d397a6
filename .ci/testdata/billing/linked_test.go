package billing_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"example.com/billing/checkout"
	"example.com/billing/children"
	fees "example.com/billing/fees"
	feessim "example.com/billing/fees/sim"
	chunked "example.com/billing/interest"
	"example.com/billing/interest/bank"
	"example.com/billing/interest/sim"
	"example.com/billing/interest/workflowtest"
	"example.com/billing/internal/parallel"
	"example.com/billing/pool"
)

// One worker takes all five lessons. A second export of lesson 5 has the same names, so it gets its own.
func TestExportsRunInOneProgram(t *testing.T) {
	server := workflowtest.NewServer(t)
	server.StartWorker(workflowtest.Worker{TaskQueue: "all", Register: func(r worker.Registry) {
		checkout.Register(r, nil)
		children.Register(r, nil)
		parallel.Register(r, nil)
		pool.Register(r, nil)
		chunked.Register(r, sim.NewBank(sim.Config{Accounts: 3}))
	}})
	server.StartWorker(workflowtest.Worker{TaskQueue: "fees", Register: func(r worker.Registry) {
		fees.Register(r, feessim.NewBank(feessim.Config{Accounts: 7}))
	}})

	for queue, accounts := range map[string]int{"all": 3, "fees": 7} {
		run, err := server.Client.ExecuteWorkflow(server.Context, client.StartWorkflowOptions{TaskQueue: queue},
			"InterestAccrualBatchChunked", chunked.BatchInput{Period: "2027-01"})
		require.NoError(t, err)
		var result bank.Result
		require.NoError(t, run.Get(server.Context, &result))
		require.Equal(t, accounts, result.Credited, queue)
	}
}
