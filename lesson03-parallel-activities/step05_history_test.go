package parallel_test

// On a real server, an account costs its activity's 3 events and at most one
// workflow task of 3 more. Results that arrive together share a task, so this
// step lets the accounts go one by one, for the worst case. Run it with -v.

import (
	"strings"
	"testing"

	enumspb "go.temporal.io/api/enums/v1"

	"temporallab/lab/bank"
	"temporallab/lab/history"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	parallel "temporallab/lesson03-parallel-activities"
)

func TestStep05_AnAccountCostsAtMostSixEvents(t *testing.T) {
	labtest.OnServer(t, "count the events", "workflow.go, predictions.go", func(step *labtest.Step, server *labtest.Server) {
		const retried, rejected = 2, 5
		b := step.NewBank(sim.Config{Accounts: 10})
		b.HoldAll()
		b.Fail(2, retried)
		b.Reject(rejected)
		step.HideHistory()
		server.StartWorker(sim.World{Bank: b})
		run := server.Start(parallel.InterestAccrualBatchParallelActivities, batchOf(b))
		for n := range b.Accounts {
			b.Release(n)
			awaitReaction(server, run, "an account's end", n+1,
				enumspb.EVENT_TYPE_ACTIVITY_TASK_COMPLETED, enumspb.EVENT_TYPE_ACTIVITY_TASK_FAILED)
		}
		var result bank.Result
		step.Must(run.Wait(&result))
		step.CheckLedger(b, period, result)
		checkScheduledEvents(step, run.Histories()[0])

		counts := history.Count(run.Histories()...)
		if budget := 6*b.Accounts + 5; counts.Events > budget {
			step.Failf("The batch wrote %d events for %d accounts, which is over its budget.\n\nA timer, a marker or a "+
				"second activity is paid for in every run, and brings the history's limit nearer. An account needs "+
				"one activity and nothing else.", counts.Events, b.Accounts)
		}
		activityEvents := 0
		for eventType, n := range counts.ByType {
			if strings.HasPrefix(eventType.String(), "ActivityTask") {
				activityEvents += n
			}
		}
		const ofTheOtherNine = 9 * 3
		step.CheckPrediction("EventsOfRetriedActivity", parallel.EventsOfRetriedActivity, activityEvents-ofTheOtherNine,
			"Retries add no events. The server writes ActivityTaskStarted only once the activity has closed, with "+
				"the last attempt's number. Until then, look at the workflow's pending activities.")
		step.CheckPrediction("EventsForTenAccounts", parallel.EventsForTenAccounts, counts.Events,
			"That is 6N + 5: for each account 3 events and a workflow task, whether it was retried, rejected or neither.")

		asChildren := 5
		for n := range b.Accounts {
			asChildren += 9 + 5 + 6*sim.Operations(n) // in the parent, and in the child
		}
		step.Logf("%d accounts took %d events and an estimated %d Actions. By its formula, lesson 2 takes %d events.",
			b.Accounts, counts.Events, counts.Actions, asChildren)
		for _, line := range run.Histories()[0].Timeline() {
			step.Logf(" %s", line)
		}
	})
}

func checkScheduledEvents(step *labtest.Step, run history.Run) {
	for _, event := range run.OfType(enumspb.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED) {
		scheduled := event.GetActivityTaskScheduledEventAttributes()
		if label := history.Summary(event) + scheduled.GetActivityId(); !strings.Contains(label, "acct-") {
			step.Failf("An activity does not name its account.\n\nThe Web UI would show a thousand identical " +
				"rows. Put the account's ID in ActivityOptions.Summary.")
		}
		if size := scheduled.GetInput().Size(); size > 500 {
			step.Failf("One activity's input takes %d bytes, where one account takes about 115.\n\nA window's "+
				"activities travel in one message, and past 4 MiB the server terminates the workflow. Give each "+
				"its own account, and never the list.", size)
		}
	}
}
