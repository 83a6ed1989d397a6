package children_test

// Each child has a history of its own, so the parent's shows only a small part
// of what the batch costs. This step runs on a real server and reads them all.
// Run it with -v to see the parent's, and what 1,000 accounts would cost.

import (
	"fmt"
	"testing"

	enumspb "go.temporal.io/api/enums/v1"

	"temporallab/lab/history"
	"temporallab/lab/labtest"
	"temporallab/lab/sim"
	children "temporallab/lesson02-sequential-children"
)

func TestStep05_TheFormulasMatchTheRealHistories(t *testing.T) {
	labtest.OnServer(t, "count the events", "predictions.go", func(step *labtest.Step, server *labtest.Server) {
		b := step.NewBank(sim.Config{Accounts: 4})
		step.HideHistory()
		server.StartWorker(sim.World{Bank: b})
		empty := server.Start(children.InterestAccrualBatch, children.BatchInput{Period: period})
		step.Must(empty.Wait(nil))

		// A child so quick that it ends before its parent has seen it start saves
		// the parent a workflow task. Real accounts are slower, so these are held.
		listed := []int{0, 3}
		b.HoldAll()
		run := server.Start(children.InterestAccrualBatch, batchOf(b, listed...))
		for i, n := range listed {
			server.Await("the parent to see its child start", func() bool { return waitsForChild(run.Histories()[0], i+1) })
			b.Release(n)
		}
		step.Must(run.Wait(nil))

		histories := run.Histories() // the parent's, then each child's
		step.CheckEvents("The parent's history", len(histories[0].Events), 5+9*len(listed))
		step.CheckEvents("The history of a batch with no accounts", len(empty.Histories()[0].Events), 5)
		for i, n := range listed {
			activities := sim.Operations(n)
			step.CheckEvents("A child's history", len(histories[i+1].Events), 5+6*activities)
			step.CheckPrediction(fmt.Sprintf("EventsInAccount(%d)", activities), children.EventsInAccount(activities),
				len(histories[i+1].Events), "That is 5 for the workflow, and 6 for each activity: 3 of its own, and a workflow task.")
		}
		step.CheckPrediction("EventsInParent(2)", children.EventsInParent(2), len(histories[0].Events),
			"That is 5 for the workflow, and 9 for each child: 3 of its own, and two workflow tasks.")
		step.CheckPrediction("EventsInParent(0)", children.EventsInParent(0), len(empty.Histories()[0].Events),
			"With no accounts, the parent is a workflow with nothing in it.")

		cost, projected := history.Count(histories...), children.EventsInParent(1000)
		for n := range 1000 {
			projected += children.EventsInAccount(sim.Operations(n))
		}
		step.Logf("2 accounts took %d events, %d of them in the parent, %d bytes and an estimated %d Actions. By your "+
			"formulas 1,000 accounts take %d events.", cost.Events, len(histories[0].Events), cost.Bytes, cost.Actions, projected)
		for _, line := range histories[0].Timeline() {
			step.Logf(" %s", line)
		}
	})
}

// waitsForChild reports whether the parent has started so many children, and has nothing more to do.
func waitsForChild(parent history.Run, started int) bool {
	return len(parent.OfType(enumspb.EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_STARTED)) == started &&
		parent.Events[len(parent.Events)-1].GetEventType() == enumspb.EVENT_TYPE_WORKFLOW_TASK_COMPLETED
}
