package checkout_test

// A local activity runs inside a workflow task, which has 10 seconds by default.
// So it needs two timeouts, one for an attempt and one for all of them, and its
// retries must be few and quick. The clock here is simulated: a hang takes no time.

import (
	"cmp"
	"context"
	"errors"
	"testing"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"temporallab/lab/labtest"
	"temporallab/lab/shop"
	"temporallab/lab/sim"
	checkout "temporallab/lesson01-local-activities"
)

func TestStep03_TimeoutsAndRetriesFitTheWorkflowTask(t *testing.T) {
	labtest.InMemory(t, "set timeouts and retries", "workflow.go", func(step *labtest.Step) {
		// The first attempt at the price hangs until its timeout.
		step.BeforeActivity(func(ctx context.Context, run labtest.ActivityRun) error {
			if run.Name == "PriceCart" && run.Attempt == 1 {
				<-ctx.Done()
			}
			return ctx.Err()
		})
		env := envWithActivities(step, &sim.Payments{})
		env.ExecuteWorkflow(checkout.QuickCheckoutWorkflow, newOrder())

		for _, command := range step.Commands() {
			if command.Local != nil {
				checkLocalOptions(step, command.Name, *command.Local)
			} else if command.Activity != nil {
				checkChargeOptions(step, *command.Activity)
			}
		}
		step.Must(env.GetWorkflowError())

		// When any of the three cannot succeed, the checkout fails.
		for _, broken := range []string{"NormalizePostalCode", "PriceCart", "ChargeCard"} {
			step.BeforeActivity(func(_ context.Context, run labtest.ActivityRun) error {
				if run.Name == broken {
					return errors.New("out of order")
				}
				return nil
			})
			requireFailsUncharged(step, newOrder(), "every attempt of "+broken+" failed")
		}

		step.BeforeActivity(nil)
		order, runsBefore := newOrder(), step.Runs("PriceCart")
		order.Cart.Country = "XX"
		requireFailsUncharged(step, order, "PriceCart refused the country")
		if runs := step.Runs("PriceCart") - runsBefore; runs != 1 {
			step.Failf("A cart with an unknown country was priced %d times. A non-retryable error should end it at once.", runs)
		}
	})
}

func requireFailsUncharged(step *labtest.Step, order shop.Order, trouble string) {
	payments := &sim.Payments{}
	env := envWithActivities(step, payments)
	env.ExecuteWorkflow(checkout.QuickCheckoutWorkflow, order)
	if env.GetWorkflowError() == nil || payments.Calls() > 0 {
		step.Failf("The checkout went on after %s.\n\nAn activity's error comes out of Get. Return it, or an order "+
			"is charged wrongly, or shipped unpaid.", trouble)
	}
}

func checkLocalOptions(step *labtest.Step, name string, options workflow.LocalActivityOptions) {
	attempt, total, retries := options.StartToCloseTimeout, options.ScheduleToCloseTimeout, options.RetryPolicy
	switch {
	case total == 0:
		step.Failf("%s has a StartToCloseTimeout and no ScheduleToCloseTimeout.\n\nFor a local activity the SDK then "+
			"uses the first as both, so one attempt that hangs takes all the time there is, and is never retried.", name)
	case attempt == 0 || 2*attempt > total:
		step.Failf("%s has %v for each attempt (StartToCloseTimeout) and %v in all.\n\nAn attempt that hangs must "+
			"leave time for another.", name, attempt, total)
	case total >= 8*time.Second:
		step.Failf("%s may take %v in all.\n\nAt 80%% of the workflow task's 10 seconds the worker has to ask for "+
			"a new task, which costs 3 events each time. Stay below that.", name, total)
	case retries == nil || retries.MaximumAttempts < 2 || retries.MaximumAttempts > 5 || retries.InitialInterval > 500*time.Millisecond:
		step.Failf("%s should retry a few times, quickly: 3 attempts, from 100 ms apart.\n\nBy default attempts have "+
			"no limit and start a second apart, and the workflow can do nothing else meanwhile.", name)
	}
}

func checkChargeOptions(step *labtest.Step, options workflow.ActivityOptions) {
	if options.StartToCloseTimeout < 10*time.Second || options.StartToCloseTimeout > time.Minute {
		step.Failf("ChargeCard has %v for each attempt, and should have 30s.\n\nMuch less gives up on a slow provider. "+
			"Much more keeps the customer waiting after a worker's crash.", options.StartToCloseTimeout)
	}
	retries := cmp.Or(options.RetryPolicy, &temporal.RetryPolicy{})
	byCount := retries.MaximumAttempts >= 2 && retries.MaximumAttempts <= 10
	byTime := retries.MaximumAttempts != 1 && options.ScheduleToCloseTimeout >= time.Minute && options.ScheduleToCloseTimeout <= 10*time.Minute
	if !byCount && !byTime {
		step.Failf("ChargeCard should have 5 attempts, or a deadline of a few minutes in ScheduleToCloseTimeout.\n\nWith one " +
			"attempt, a brief failure loses the sale. With the default, no limit, a card may be charged hours after the customer has left.")
	}
	first := cmp.Or(retries.InitialInterval, time.Second)
	if interval := min(first, cmp.Or(retries.MaximumInterval, first)); interval < 500*time.Millisecond || interval > 10*time.Second {
		step.Failf("ChargeCard's retries start %v apart.\n\nIf that is very short, an outage of two seconds uses them all up. "+
			"If it is long, the customer waits. Leave this InitialInterval at its default, a second.", interval)
	}
	checkNoShortTimeout(step, "ChargeCard", options)
	if options.HeartbeatTimeout > 0 && options.HeartbeatTimeout < options.StartToCloseTimeout {
		step.Failf("ChargeCard has a HeartbeatTimeout of %v.\n\nIt makes one call, and sends no heartbeat meanwhile. "+
			"The server would time out a slow charge that is about to succeed.", options.HeartbeatTimeout)
	}
}

// checkNoShortTimeout looks at the two timeouts that also count the time in a task queue.
func checkNoShortTimeout(step *labtest.Step, name string, options workflow.ActivityOptions) {
	if limit := options.ScheduleToStartTimeout; limit > 0 && limit < cmp.Or(options.ScheduleToCloseTimeout, time.Hour) {
		step.Failf("%s has a ScheduleToStartTimeout of %v.\n\nTemporal never retries that timeout, and a task queue "+
			"grows in every deployment and on every busy day. Leave it out.", name, limit)
	}
	if total := options.ScheduleToCloseTimeout; total > 0 && total < 2*options.StartToCloseTimeout {
		step.Failf("%s has %v for one attempt, and %v for all of them.\n\nAn attempt that hangs must leave time for another.",
			name, options.StartToCloseTimeout, total)
	}
}
