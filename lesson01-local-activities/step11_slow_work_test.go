package checkout_test

// While a local activity runs, its workflow task stays open, and the workflow
// hears nothing from the server. This step makes the work slow, sends a signal
// meanwhile, and fails the first attempt. The workflow task timeout is half a
// second here, in place of ten, so that the effects show quickly.

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/workflow"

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
				"  the signal's delay        %v, until the next such heartbeat\n"+
				"  one retry                 %d timer and %d markers\n\n"+
				"This step shortens the workflow task timeout. With the default, a signal waits up to 8 seconds. Make it a regular activity.",
				history.Count(events).WorkflowTaskHeartbeats, signalDelay, len(events.OfType(enumspb.EVENT_TYPE_TIMER_STARTED)), markers)
		}
		options := step.Commands("RenderInvoice")[0].Activity
		if options.HeartbeatTimeout == 0 || options.HeartbeatTimeout > time.Minute {
			step.Failf("RenderInvoice has a HeartbeatTimeout of %v, and should have 30 seconds.\n\nIt is how soon the server "+
				"notices a dead worker. Without one, that takes the attempt's whole %v.", options.HeartbeatTimeout, options.StartToCloseTimeout)
		}
		if invoice.Email != "billing@example.com" {
			step.Failf("The invoice is for %q: the signal was lost.", invoice.Email)
		}
		checkRenderOptions(step, *options)
		step.HideHistory() // the server's is of the first invoice
		checkSignals(step)
		step.Logf("A workflow task delivered the signal after %v, while the activity ran. The retry added no event.", signalDelay)
		step.InBubble(t, func(step *labtest.Step) { checkLongInvoice(step, options.HeartbeatTimeout) })
	})
}

func checkRenderOptions(step *labtest.Step, options workflow.ActivityOptions) {
	checkNoShortTimeout(step, "RenderInvoice", options)
	if options.StartToCloseTimeout < 5*time.Minute || options.HeartbeatTimeout < 5*time.Second {
		step.Failf("RenderInvoice has %v for an attempt, and a HeartbeatTimeout of %v.\n\nA long invoice needs its 5 minutes, "+
			"and a busy worker can be some seconds late with a heartbeat.", options.StartToCloseTimeout, options.HeartbeatTimeout)
	}
	step.BeforeActivity(func(context.Context, labtest.ActivityRun) error { return errors.New("the renderer is down") })
	env := step.NewWorkflowEnv(sim.World{})
	if env.ExecuteWorkflow(checkout.InvoiceWorkflow, shop.Invoice{Pages: 1}); env.GetWorkflowError() == nil {
		step.Failf("Every attempt of RenderInvoice failed, and the workflow reported success.\n\nReturn the error from Get.")
	}
}

// checkSignals delivers signals in the workflow task that brings a result, as happens when
// the worker was busy or down. It does so for everything that the workflow waits for.
func checkSignals(step *labtest.Step) {
	for _, c := range []struct{ addresses, notText int }{{0, 0}, {1, 0}, {3, 0}, {1, 1}} {
		env := step.NewWorkflowEnv(sim.World{})
		last, sent := "first@example.com", 0
		send := func() {
			for range c.notText {
				env.SignalWorkflowSkippingWorkflowTask(shop.InvoiceEmailSignal, 42)
			}
			for range c.addresses {
				sent++
				last = fmt.Sprintf("late-%d@example.com", sent)
				env.SignalWorkflowSkippingWorkflowTask(shop.InvoiceEmailSignal, last)
			}
			for range c.notText {
				env.SignalWorkflowSkippingWorkflowTask(shop.InvoiceEmailSignal, 42)
			}
		}
		step.BeforeActivity(func(context.Context, labtest.ActivityRun) error { send(); return nil })
		env.SetOnTimerScheduledListener(func(string, time.Duration) {
			if sent < 10 { // a workflow that waits for signals to stop must get its chance
				send()
			}
		})
		env.ExecuteWorkflow(checkout.InvoiceWorkflow, shop.Invoice{OrderID: "order-2", Email: last})
		var invoice shop.Invoice
		step.Must(env.GetWorkflowResult(&invoice))
		if invoice.Email != last || invoice.OrderID != "order-2" {
			step.Failf("%d signals arrived together with a result, and the invoice is for %q, not %q: the signal was lost.\n\n"+
				"The last address decides, and a signal that is not a string changes nothing. A goroutine that waits in Receive is "+
				"given a signal, and the workflow may return before that goroutine's turn. Read the channel until it is "+
				"empty, just before you return, and wait for nothing after that.", sent, invoice.Email, last)
		}
	}
}

// checkLongInvoice runs the activity by itself, in simulated time. The first two attempts are cancelled halfway.
func checkLongInvoice(step *labtest.Step, heartbeatTimeout time.Duration) {
	const pages, perPage = 20, 10 * time.Second
	invoice := shop.Invoice{Pages: pages, Pictures: int(perPage.Seconds())}
	step.CheckCancelledAtOnce(sim.World{}, "RenderInvoice", invoice)
	began := time.Now()
	attempt := step.StartActivity(sim.World{}, "RenderInvoice", invoice)
	for _, which := range []string{"first", "second"} {
		previous := time.Now()
		step.Advance(75 * time.Second)
		for _, heartbeat := range append(attempt.Heartbeats(), labtest.Heartbeat{At: time.Now()}) {
			if silence := heartbeat.At.Sub(previous); silence >= heartbeatTimeout {
				step.Failf("A page takes 10 seconds. In its %s attempt, RenderInvoice sent no heartbeat for %v, and its HeartbeatTimeout "+
					"is %v.\n\nThe server would time it out while all is well. Call activity.RecordHeartbeat after each page, "+
					"in every attempt.", which, silence.Round(time.Second), heartbeatTimeout)
			}
			previous = heartbeat.At
		}
		if attempt.Cancel(); !attempt.Ended() || attempt.Wait(nil) == nil {
			step.Failf("RenderInvoice was cancelled, and it went on or reported success.\n\nPass ctx to RenderPage, and return its error.")
		}
		attempt = attempt.Retry()
	}
	step.Must(attempt.Wait(nil))
	fresh := time.Now()
	step.Must(step.StartActivity(sim.World{}, "RenderInvoice", invoice).Wait(nil))
	if min(fresh.Sub(began), time.Since(fresh)) < pages*perPage {
		step.Failf("RenderInvoice reported success before it had rendered every page.")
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
