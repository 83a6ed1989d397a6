package checkout_test

// Until now the tests have started your workflows. In production your own code does
// that, through a client. The workflow ID is yours to choose, and the server runs
// only one workflow with that ID at a time. So the ID can stop a double click.

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/sdk/client"

	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

// watchedClient counts the requests to start a workflow that the server has answered.
type watchedClient struct {
	client.Client
	step     *labtest.Step
	answered atomic.Int32
}

func (c *watchedClient) ExecuteWorkflow(ctx context.Context, options client.StartWorkflowOptions, workflow any, args ...any) (client.WorkflowRun, error) {
	switch {
	case options.TaskQueue != checkout.TaskQueue:
		c.step.Failf("The workflow was started on the task queue %q, and your worker polls %q.\n\nIt would wait there for ever.", options.TaskQueue, checkout.TaskQueue)
	case !strings.Contains(options.ID, "order-"):
		c.step.Failf("The workflow's ID is %q, which does not name the order.\n\nNobody can then look the order up, and "+
			"the server cannot know that a second request is for the same order.", options.ID)
	case options.WorkflowExecutionTimeout != 0 || options.WorkflowRunTimeout != 0:
		c.step.Failf("The workflow has an execution timeout or a run timeout.\n\nThat ends it with no chance to run any " +
			"code, perhaps in the middle of the charge. Limit your own wait with ctx, and leave the workflow to finish.")
	}
	defer c.answered.Add(1)
	return c.Client.ExecuteWorkflow(ctx, options, workflow, args...)
}

func TestStep12_YourClientStartsOneCheckoutForAnOrder(t *testing.T) {
	labtest.OnServer(t, "start a workflow from your own client", "client.go", func(step *labtest.Step, server *labtest.Server) {
		payments := &sim.Payments{}
		server.StartWorker(sim.World{Payments: payments})
		c := &watchedClient{Client: server.Client, step: step}

		order := newOrder()
		order.CardToken = sim.DeclinedCard
		_, err := checkout.SubmitOrder(server.Context, c, order)
		if c.answered.Load() == 0 {
			step.Must(err)
		}
		if err == nil {
			step.Failf("The card was declined, and SubmitOrder returned no error.\n\nExecuteWorkflow only starts the workflow. Wait with Get.")
		}

		// The customer tries another card, and clicks three times while the charge is slow. One request gives up.
		slow, finish := context.WithCancel(server.Context)
		defer finish()
		step.BeforeActivity(func(_ context.Context, run labtest.ActivityRun) error {
			if run.Name == "ChargeCard" {
				<-slow.Done()
			}
			return nil
		})
		var clicks sync.WaitGroup
		var receipts [2]shop.Receipt
		var errs [2]error
		for i := range receipts {
			clicks.Go(func() { receipts[i], errs[i] = checkout.SubmitOrder(server.Context, c, newOrder()) })
		}
		impatient, giveUp := context.WithTimeout(server.Context, time.Hour)
		defer giveUp()
		var gaveUp atomic.Bool
		go func() {
			_, _ = checkout.SubmitOrder(impatient, c, newOrder()) // it only has to return
			gaveUp.Store(true)
		}()
		server.Await("three requests to reach the server", func() bool { return c.answered.Load() >= 4 })
		giveUp()
		server.Await("SubmitOrder to return after its ctx had ended", gaveUp.Load)
		finish()
		clicks.Wait()

		if errors.Join(errs[:]...) != nil || receipts != [2]shop.Receipt{rightReceipt, rightReceipt} {
			step.Failf("After a decline, the order was submitted with a good card, three times at once. Not every caller that waited got the receipt.\n\n" +
				"An order that failed may start again. While it runs, another request must wait for that same workflow, and must not end it.")
		}
		if checkouts := len(step.Commands("PriceCart")) - 1; checkouts != 1 {
			step.Failf("Three clicks started %d checkouts.\n\nThe ID must be the same for each request for an order.", checkouts)
		}
		order = newOrder()
		order.Cart = cartOf("FR", 500, 1)
		if receipt, err := checkout.SubmitOrder(server.Context, c, order); err != nil || receipt != rightReceipt {
			step.Failf("An order was paid, and then submitted again with another cart. The caller did not get the first receipt.\n\n" +
				"A second checkout would show a price that was never charged. By default, the server lets you use the ID of any workflow " +
				"that has ended. Allow that only after a failure, with the WorkflowIDReusePolicy.")
		}
		order = newOrder()
		order.ID = "order-2"
		if _, err := checkout.SubmitOrder(server.Context, c, order); err != nil || len(payments.Taken()) != 2 {
			step.Failf("Another order was not charged.\n\nEach order needs a workflow ID of its own.")
		}
	})
}
