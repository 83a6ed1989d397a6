package checkout_test

// While a local activity runs, its workflow task stays open, and the workflow
// hears nothing from the server. This step makes the work slow, sends a signal
// meanwhile, and fails the first attempt. The workflow task timeout is half a
// second here, in place of ten, so that the effects show quickly.

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"temporallab/lab/history"
	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

func TestStep11_SlowWorkIsARegularActivity(t *testing.T) {
	labtest.OnServer(t, "take slow work out of a local activity", "invoice.go", func(step *labtest.Step, server *labtest.Server) {
		slowWork, endSlowWork := context.WithCancel(server.Context)
		defer endSlowWork()
		step.BeforeActivity(func(_ context.Context, run labtest.ActivityRun) error {
			if run.Attempt > 1 {
				return nil
			}
			<-slowWork.Done()
			return errors.New("the renderer crashed")
		})
		server.StartWorker(sim.World{})
		run := server.StartWith(client.StartWorkflowOptions{WorkflowTaskTimeout: 500 * time.Millisecond},
			checkout.InvoiceWorkflow, shop.Invoice{OrderID: "order-1", Pages: 2})
		var heartbeated atomic.Bool
		step.AfterActivity(func(labtest.ActivityRun) {
			pending := run.PendingActivities()
			heartbeated.Store(len(pending) == 1 && pending[0].GetLastHeartbeatTime() != nil)
		})

		server.Await("RenderInvoice to start", func() bool { return step.Runs("RenderInvoice") > 0 })
		if step.Commands("RenderInvoice")[0].Local != nil {
			server.Await("a workflow task heartbeat", func() bool { return history.Count(run.Histories()...).WorkflowTaskHeartbeats > 0 })
		}
		step.Must(server.Client.SignalWorkflow(server.Context, run.ID, "", shop.InvoiceEmailSignal, "billing@example.com"))
		var signalDelay time.Duration
		server.Await("the signal to reach the workflow", func() (reached bool) {
			signalDelay, reached = delayOfSignal(run.Histories()[0])
			return reached
		})
		endSlowWork()
		var invoice shop.Invoice
		step.Must(run.Wait(&invoice))

		events := run.Histories()[0]
		if markers := len(events.LocalActivityMarkers()); markers > 0 {
			step.Failf("RenderInvoice ran as a local activity, and it is slow. That cost:\n\n"+
				"  workflow task heartbeats  %d, of 3 events each, to keep the task alive\n"+
				"  the signal's delay        %v, until the next of those\n"+
				"  timers and markers        %d and %d, for one retry after a long backoff\n\n"+
				"With the default timeout a signal waits up to 8 seconds. Make it a regular activity.",
				history.Count(events).WorkflowTaskHeartbeats, signalDelay, len(events.OfType(enumspb.EVENT_TYPE_TIMER_STARTED)), markers)
		}
		if options := step.Commands("RenderInvoice")[0].Activity; options.HeartbeatTimeout == 0 || options.HeartbeatTimeout > time.Minute {
			step.Failf("RenderInvoice has a HeartbeatTimeout of %v, and should have 30 seconds.\n\nIt is how soon the server "+
				"notices a dead worker. Without one, that takes the attempt's whole %v.", options.HeartbeatTimeout, options.StartToCloseTimeout)
		}
		if !heartbeated.Load() {
			step.Failf("RenderInvoice has a HeartbeatTimeout, but no heartbeat reached the server.\n\nA long invoice " +
				"would be timed out while all is well. Call activity.RecordHeartbeat as the work goes on.")
		}
		if invoice.Email != "billing@example.com" {
			step.Failf("The invoice is for %q: the signal was lost.", invoice.Email)
		}
		checkLastMomentSignal(step)
		step.Logf("The signal reached the workflow in %v, while the activity ran. The retry added no event.", signalDelay)
	})
}

// checkLastMomentSignal delivers a signal in the workflow task that brings the
// activity's result, as happens when the worker was busy or down.
func checkLastMomentSignal(step *labtest.Step) {
	step.HideHistory() // the server's is of the first invoice
	step.AfterActivity(nil)
	env := step.NewWorkflowEnv(sim.World{})
	step.BeforeActivity(func(context.Context, labtest.ActivityRun) error {
		env.SignalWorkflowSkippingWorkflowTask(shop.InvoiceEmailSignal, "late@example.com")
		return nil
	})
	env.ExecuteWorkflow(checkout.InvoiceWorkflow, shop.Invoice{OrderID: "order-2"})
	var invoice shop.Invoice
	step.Must(env.GetWorkflowResult(&invoice))
	if invoice.Email != "late@example.com" {
		step.Failf("A signal arrived together with the activity's result, and the invoice is for %q: the signal was lost.\n\n"+
			"A goroutine that waits in Receive is handed the signal, and the workflow returns before that goroutine's "+
			"turn. Remove the goroutine, and read the channel just before you return.", invoice.Email)
	}
}

// delayOfSignal is the time from a signal's arrival to the workflow task that takes it.
func delayOfSignal(run history.Run) (delay time.Duration, taken bool) {
	for _, signal := range run.OfType(enumspb.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED) {
		for _, task := range run.OfType(enumspb.EVENT_TYPE_WORKFLOW_TASK_STARTED) {
			if task.GetEventId() > signal.GetEventId() {
				return task.GetEventTime().AsTime().Sub(signal.GetEventTime().AsTime()).Round(time.Millisecond), true
			}
		}
	}
	return 0, false
}
